#include "core/queue/message_ledger.h"

namespace Tusk {

MessageLedger::Entry *MessageLedger::find(size_t key)
{
    for (Generation *generation : {&m_young, &m_old}) {
        if (const auto found = generation->entries.find(key); found != generation->entries.end())
            return &*found;
    }
    return nullptr;
}

quint32 MessageLedger::count(size_t key)
{
    const Entry *entry = find(key);
    return entry ? entry->count : 0;
}

MessageLedger::Entry &MessageLedger::add(size_t key, Timestamp createdAt)
{
    Entry *entry = find(key);
    if (!entry) {
        if (m_young.entries.size() >= m_capacity) {
            if (!m_old.entries.isEmpty())
                raiseHorizon(m_old.newest);
            m_old = std::exchange(m_young, {});
        }
        if (createdAt > m_young.newest) // A row dated in the future must not hide those that come before that date.
            m_young.newest = std::min(createdAt, Timestamp::now());
        entry = &m_young.entries[key];
    }
    ++entry->count;
    return *entry;
}

} // namespace Tusk
