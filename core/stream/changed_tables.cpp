#include "core/stream/changed_tables.h"

namespace Tusk {

void ChangedTables::note(const Event &event)
{
    if (event.is(RowKinds)) {
        add(event, *event.relation);
    } else if (event.is(OpeningKinds)) {
        m_isPreparing = event.kind == EventKind::BeginPrepare;
    } else if (event.is(kindMask(EventKind::StreamCommit, EventKind::CommitPrepared))) {
        m_committed.merge(m_undecided[event.xid]);
        m_undecided.erase(event.xid);
    } else if (event.is(kindMask(EventKind::StreamAbort, EventKind::RollbackPrepared)) && !event.subXid) {
        m_undecided.erase(event.xid);
    }
    for (const Relation *relation : event.truncated)
        add(event, *relation);
}

void ChangedTables::add(const Event &event, const Relation &relation)
{
    const bool isUndecided = event.isStreamed || m_isPreparing;
    if (!isUndecided && std::exchange(m_lastCommitted, relation.serial) == relation.serial)
        return;
    Tables &tables = isUndecided ? m_undecided[event.xid] : m_committed;
    if (!tables.contains(relation.serial))
        tables.emplace(relation.serial, relation.shared_from_this());
}

QStringList ChangedTables::takeCommitted()
{
    QStringList names;
    for (const auto &[serial, relation] : std::exchange(m_committed, {}))
        names.append(QString::fromStdString(relation->qualifiedName()));
    m_lastCommitted = 0;
    names.removeDuplicates();
    return names;
}

} // namespace Tusk
