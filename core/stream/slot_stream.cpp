#include "core/stream/slot_stream.h"

#include "core/stream/stream_guard.h"

#include <QRandomGenerator>

namespace Tusk {

Result<SlotStream> SlotStream::connect(const WatchPlan &plan, const Context &context)
{
    TUSK_TRY(connection, ReplicationConnection::open(plan.config, context));
    const QString ours = QString("tuskscope_%1").arg(QRandomGenerator::global()->generate(), 8, 16, QChar('0'));
    return SlotStream{std::move(connection), plan.source.mode == WatchMode::Consume ? plan.source.slot : ours};
}

void HandOver::advance(const WatchPlan &plan, bool wanted, StreamGuard &guard, const Context &context)
{
    if (!m_next && wanted && m_nextAttempt.hasExpired()) {
        m_nextAttempt = QDeadlineTimer(400ms);
        if (Result<SlotStream> next = SlotStream::connect(plan, context.within(5s))) {
            m_next = std::move(*next);
            guard.guardNext(m_next->slot, m_next->connection->connection());
            m_next->connection->beginCreateSlot(m_next->slot, plan.source.plugin.name, true, context.within(5s));
        }
    }
    if (isWaitingForServer() && m_next->connection->hasAnswer()) {
        if (const Result<Lsn> start = m_next->connection->finishCreateSlot(context.within(5s)))
            m_next->start = *start;
        else
            m_next.reset();
    }
}

} // namespace Tusk
