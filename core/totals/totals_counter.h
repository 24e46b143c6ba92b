#pragma once

#include "core/capture/capture_cursor.h"
#include "core/capture/selection.h"
#include "core/totals/busy_rows.h"
#include "core/totals/schema_timeline.h"
#include "core/totals/transaction_totals.h"

namespace Tusk {

/// Counts events into Totals. Its memory depends on the number of tables, not of events.
class TotalsCounter
{
public:
    explicit TotalsCounter(PluginSetup plugin) : m_plugin(std::move(plugin)) {}

    void add(const Record &record, const Event &event);
    /// Adds the capture's events that it has not had yet, until their end or the deadline.
    void extend(CaptureReader &reader, QDeadlineTimer deadline);
    qint64 eventsExamined() const { return m_cursor.position(); }

    Totals totals() const;

private:
    struct Amount
    {
        qint64 events = 0;
        qint64 bytes = 0;
    };

    struct Table
    {
        std::map<EventKind, Amount> byKind;
        qint64 idleUpdates = 0;
        qint64 unjudgedUpdates = 0;
    };

    /// What is looked up once for each Relation.
    struct Known
    {
        Table *table = nullptr;
        std::vector<size_t> key;
        bool isOnTimeline = false;
    };

    Known &knownOf(const Relation &relation);
    void addRowChange(const Event &event, Known &known);
    void addToThroughput(Timestamp time);
    Totals::Section tableSection() const;
    Totals::Section idleUpdateSection() const;

    PluginSetup m_plugin;
    Totals m_totals{.bucketMicros = 1000};
    CaptureCursor m_cursor;
    std::map<std::pair<std::string, std::string>, Table> m_tables; ///< A channel has no schema.
    std::unordered_map<quint64, Known> m_known;
    std::map<qint64, qint64> m_buckets;
    TransactionTotals m_transactions;
    BusyRows m_busyRows;
    SchemaTimeline m_timeline;
};

/// The totals of the events that match, with their transactions' begins and commits.
Result<Totals> countTotals(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher,
                           const Context &context);

} // namespace Tusk
