#pragma once

#include "protocol/replication/event.h"

#include <QStringList>

#include <unordered_map>

namespace Tusk {

/// Gathers the tables that a stream's committed transactions have changed.
class ChangedTables
{
public:
    void note(const Event &event);
    /// Each as "schema.table", since the last call.
    QStringList takeCommitted();

private:
    using Tables = std::unordered_map<quint64, std::shared_ptr<const Relation>>;

    void add(const Event &event, const Relation &relation);

    Tables m_committed;
    std::unordered_map<quint32, Tables> m_undecided; ///< Of streamed and prepared transactions, by XID.
    bool m_isPreparing = false;
    quint64 m_lastCommitted = 0;
};

} // namespace Tusk
