#include "core/server/retries.h"

#include "protocol/client/transaction.h"

namespace Tusk {
namespace {

/// Holds back the columns until there is more to tell, so that a failed attempt leaves no trace.
class FirstResultGate : public ResultHandler
{
public:
    explicit FirstResultGate(ResultHandler &handler) : m_handler(handler) {}

    Status columns(const QList<Backend::ColumnDescription> &columns) override
    {
        if (m_isOpen)
            return m_handler.columns(columns);
        m_columns = columns;
        return {};
    }

    Status row(std::span<const Backend::RawValue> values) override
    {
        if (!m_isOpen) [[unlikely]]
            TUSK_CHECK(open());
        return m_handler.row(values);
    }

    Status complete(const QString &tag) override
    {
        if (!m_isOpen)
            TUSK_CHECK(open());
        return m_handler.complete(tag);
    }

    bool isOpen() const { return m_isOpen; }

private:
    Status open()
    {
        m_isOpen = true;
        return m_columns ? m_handler.columns(*m_columns) : Status();
    }

    ResultHandler &m_handler;
    std::optional<QList<Backend::ColumnDescription>> m_columns;
    bool m_isOpen = false;
};

bool mayPass(const Error &error)
{
    // Serialization failures, which include conflicts with recovery, and deadlocks.
    return error.isTransient() || error.sqlState() == "40001" || error.sqlState() == "40P01";
}

} // namespace

Status withRetries(Connection &connection, ResultHandler &handler, const Retries &retries, const Context &context,
                   const std::function<Status(ResultHandler &)> &run)
{
    if (retries.count == 0 || connection.transactionState() != Backend::TransactionState::Idle)
        return run(handler);

    Status earlier;
    for (int retry = 0;; ++retry) {
        FirstResultGate gate(handler);
        const Status outcome = [&]() -> Status {
            if (retry == 0)
                return run(gate);
            if (!connection.isOpen())
                TUSK_CHECK(connection.reopen(context));
            return inTransaction(connection, context, [&] { return run(gate); }, Access::ReadOnly);
        }();
        if (!outcome && !earlier && outcome.error().sqlState() == "25006") // It did hide one.
            return earlier;
        if (outcome || retry >= retries.count || gate.isOpen() || !mayPass(outcome.error()) ||
            (!connection.isOpen() && connection.hasSessionState))
            return outcome;
        earlier = outcome;
        if (retries.onRetry)
            retries.onRetry(outcome.error(), retry + 1);
        context.token.sleepFor(100ms * (1 << 2 * std::min(retry, 3)));
        TUSK_CHECK(context.check());
    }
}

} // namespace Tusk
