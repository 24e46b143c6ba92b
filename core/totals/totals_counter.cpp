#include "core/totals/totals_counter.h"

#include "core/event/event_sieve.h"
#include "core/event/event_text.h"
#include "core/event/row_key.h"
#include "core/filter/filter_text.h"
#include "core/text/units.h"
#include "protocol/base/text.h"

namespace Tusk {

TotalsCounter::Known &TotalsCounter::knownOf(const Relation &relation)
{
    constexpr size_t MostKnown = 20'000;
    if (const auto found = m_known.find(relation.serial); found != m_known.end())
        return found->second;
    if (m_known.size() >= MostKnown)
        m_known.clear();
    return m_known[relation.serial] = {&m_tables[{relation.schema, relation.name}], keyColumns(relation, m_plugin)};
}

void TotalsCounter::add(const Record &record, const Event &event)
{
    const auto size = qint64(sizeOf(record, event));
    const auto count = [&](Table &table, qint64 bytes) {
        Amount &amount = table.byKind[event.kind];
        ++amount.events;
        amount.bytes += bytes;
    };
    ++m_totals.events;
    m_totals.bytes += size;
    m_transactions.add(record, event);
    if (event.relation) {
        Known &known = knownOf(*event.relation);
        // Of a text plugin's messages, only an insert is sure to name every column.
        if ((event.relation->oid || event.kind == EventKind::Insert) && !std::exchange(known.isOnTimeline, true))
            m_timeline.add(record, event);
        if (event.is(RowKinds)) {
            count(*known.table, size);
            addRowChange(event, known);
        }
    }
    for (const Relation *relation : event.truncated)
        count(*knownOf(*relation).table, size / qint64(event.truncated.size()));
    if (event.kind == EventKind::Notify || event.kind == EventKind::Message)
        count(m_tables[{{}, std::string(event.name)}], size);
    if (!event.is(FramingKinds | BoundaryKinds | kindMask(EventKind::Gap))) {
        ++m_totals.changes;
        addToThroughput(timeOf(record, event));
    }
}

void TotalsCounter::addRowChange(const Event &event, Known &known)
{
    if (!known.key.empty())
        m_busyRows.add(event, known.key);
    if (event.kind != EventKind::Update)
        return;
    bool isJudged = true;
    for (size_t column = 0; column < event.after.size(); ++column) {
        if (isChanged(event, column))
            return;
        isJudged = isJudged && (event.after[column].state == Cell::Unchanged ||
                                (!event.before.empty() && event.before[column].isKnown()));
    }
    ++(isJudged ? known.table->idleUpdates : known.table->unjudgedUpdates);
}

void TotalsCounter::addToThroughput(Timestamp time)
{
    constexpr qint64 MostBuckets = 400;
    if (!time)
        return;
    m_totals.time.include(time);
    while ((m_totals.time.high.micros - m_totals.time.low.micros) / m_totals.bucketMicros > MostBuckets) {
        m_totals.bucketMicros *= 2;
        for (const auto &[bucket, changes] : std::exchange(m_buckets, {}))
            m_buckets[bucket / 2] += changes;
    }
    const qint64 bucket = time.micros / m_totals.bucketMicros;
    ++(!m_buckets.empty() && m_buckets.rbegin()->first == bucket ? m_buckets.rbegin()->second : m_buckets[bucket]);
}

void TotalsCounter::extend(CaptureReader &reader, QDeadlineTimer deadline)
{
    m_cursor.advance(reader, deadline, [this](const Record &record, const Event &event) { add(record, event); });
}

Totals::Section TotalsCounter::tableSection() const
{
    const double seconds = double(m_totals.time.high.micros - m_totals.time.low.micros) / 1e6;
    Totals::Section section{"tables",
                            tr("Tables"),
                            tr("A rate is an average from the first change to the last."),
                            {tr("Table or channel"), tr("Operation"), tr("Events"), tr("Bytes"), tr("Per second")}};
    for (const auto &[name, table] : m_tables) {
        for (const auto &[kind, amount] : table.byKind) {
            const QString kindText = toQString(kindName(kind));
            const QString filter = kind == EventKind::Notify ? "channel = " + filterValue(toQString(name.second))
                                   : kind == EventKind::Message
                                       ? "prefix = " + filterValue(toQString(name.second))
                                       : tableFilter(name.first, name.second) + " and kind = " + kindText;
            const double rate = seconds > 0 ? double(amount.events) / seconds : 0;
            section.lines.append({{{toQString(name.first.empty() ? name.second : name.first + '.' + name.second)},
                                   {kindText},
                                   countFigure(amount.events),
                                   bytesFigure(amount.bytes),
                                   {seconds > 0 ? formatCompact(rate) : "–", rate}},
                                  filter});
        }
    }
    std::ranges::stable_sort(section.lines, std::greater(),
                             [](const Totals::Line &line) { return line.figures[2].amount; });
    return section;
}

Totals::Section TotalsCounter::idleUpdateSection() const
{
    Totals::Section section{"idle_updates",
                            tr("Updates that changed nothing"),
                            tr("This shows only where the server sends whole old rows: under REPLICA IDENTITY FULL."),
                            {tr("Table"), tr("Changed nothing"), tr("Cannot tell"), tr("All updates")}};
    for (const auto &[name, table] : m_tables) {
        if (table.idleUpdates + table.unjudgedUpdates > 0)
            section.lines.append({{{toQString(name.first + '.' + name.second)},
                                   countFigure(table.idleUpdates),
                                   countFigure(table.unjudgedUpdates),
                                   countFigure(table.byKind.at(EventKind::Update).events)},
                                  tableFilter(name.first, name.second) + " and kind = update and " +
                                      (table.idleUpdates > 0 ? "not changed(*)" : "changed(*) is unknown")});
    }
    std::ranges::stable_sort(section.lines, std::greater(),
                             [](const Totals::Line &line) { return line.figures[1].amount; });
    return section;
}

Totals TotalsCounter::totals() const
{
    Totals totals = m_totals;
    totals.sections = {tableSection(),       m_transactions.largest(), m_transactions.longest(),
                       m_busyRows.section(), idleUpdateSection(),      m_timeline.section()};
    for (const auto &[bucket, changes] : m_buckets)
        totals.throughput.append({{bucket * totals.bucketMicros}, changes});
    return totals;
}

Result<Totals> countTotals(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher,
                           const Context &context)
{
    TotalsCounter counter(capture->source().plugin);
    EventSieve sieve(withTheirTransactions(matcher), [&counter](const Record &record, const Event &event) {
        counter.add(record, event);
        return Status();
    });
    const auto visit = [&](qint64, const Record &record, const Event &event) {
        return sieve.pass(record, event).has_value();
    };
    return visitMatches(capture, withAllTransactions(matcher), 0, visit, context).transform([&] {
        return counter.totals();
    });
}

} // namespace Tusk
