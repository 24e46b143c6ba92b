#include "protocol/client/transaction.h"

namespace Tusk {

Status inTransaction(Connection &connection, const Context &context, const std::function<Status()> &work, Access access)
{
    if (connection.transactionState() != Backend::TransactionState::Idle)
        return fail(Error::Kind::Refused, tr("A transaction is already open."));
    const Status outcome = [&]() -> Status {
        TUSK_CHECK(connection.execute(access == Access::ReadOnly ? "BEGIN READ ONLY" : "BEGIN", context));
        TUSK_CHECK(work());
        if (connection.transactionState() == Backend::TransactionState::Failed) // COMMIT would roll back and succeed.
            return fail(Error::Kind::Refused, tr("A statement failed, so the transaction was rolled back."));
        return connection.execute("COMMIT", context);
    }();
    rollBack(connection);
    return outcome;
}

void rollBack(Connection &connection)
{
    if (connection.isOpen() && connection.transactionState() != Backend::TransactionState::Idle &&
        !connection.execute("ROLLBACK", Context().within(5s)))
        connection.transport().close();
}

} // namespace Tusk
