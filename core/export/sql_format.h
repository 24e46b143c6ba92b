#pragma once

#include "core/event/event_format.h"
#include "core/export/spool.h"
#include "core/export/sql_statements.h"

#include <QSet>

namespace Tusk {

/// SQL that replays the committed changes, a transaction at a time, or that undoes them all in one, last first.
/// Nothing of a transaction is written before its commit, and nothing of an undo before the end.
class SqlFormat final : public EventFormat
{
public:
    explicit SqlFormat(SqlDirection direction) : m_direction(direction), m_statements(direction, {}) {}

    void begin(const SourceInfo &source, TextBuffer &out) override;
    Status write(const Record &record, const Event &event, TextBuffer &out) override;
    Status finish(TextBuffer &out) override;
    bool needsTransactions() const override { return true; }
    bool isWaiting() const override { return !m_pending.empty(); }
    QStringList notes() const override;

private:
    struct Pending
    {
        Spool statements; ///< Tagged with their subtransaction.
        QSet<quint32> aborted;
        QList<std::pair<quint32, Error>> refusals; ///< The first of each subtransaction, which may yet abort.
    };

    Status addChange(const Event &event);
    Status endTruncate();
    Status commit(const Event &event, TextBuffer &out);
    Status checkNoGapBetween();
    void writeHeader(TextBuffer &out);

    SqlDirection m_direction;
    SqlStatements m_statements;
    SourceInfo m_source;
    std::unordered_map<quint32, Pending> m_pending;
    Spool m_undo;
    TextBuffer m_text;

    // wal2json reports each table of one TRUNCATE alone, and tables with foreign keys must go together.
    std::string m_truncatedTables;
    Event m_truncate;

    std::optional<QString> m_lastLoss; ///< The reason of the last gap, until a transaction follows it.
    bool m_hasHadLoss = false;
    QSet<quint32> m_begunSinceLoss;
    bool m_hasStatements = false;
    bool m_hasHeader = false;
    bool m_hasRefused = false;
    qint64 m_leftOut = 0;
};

} // namespace Tusk
