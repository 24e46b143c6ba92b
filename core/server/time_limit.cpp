#include "core/server/time_limit.h"

#include "core/sql/split.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"

namespace Tusk {

Result<QRegularExpression> TimeLimit::parseExemption(const QString &pattern)
{
    QRegularExpression expression(pattern, QRegularExpression::CaseInsensitiveOption);
    if (!expression.isValid())
        return fail(Error::Kind::Input,
                    tr("\"%1\" is not a regular expression: %2.").arg(pattern, expression.errorString()));
    return expression;
}

bool TimeLimit::appliesTo(const QString &sql) const
{
    return duration > 0ms && !std::ranges::all_of(splitStatements(sql), [&](const SqlSpan &span) {
               const QString text = span.textIn(sql);
               return std::ranges::any_of(exemptions,
                                          [&](const QRegularExpression &each) { return text.contains(each); });
           });
}

Status withTimeLimit(Connection &connection, const QString &sql, const TimeLimit &limit, const Context &context,
                     const std::function<Status(const Context &)> &run)
{
    if (!limit.appliesTo(sql))
        return run(context);

    const auto isInTransaction = [&] {
        return connection.isOpen() && connection.transactionState() == Backend::TransactionState::Open;
    };
    // Putting the old value back would undo the user's own, or be undone by rolling back to a savepoint.
    static const QRegularExpression keepsItsOwn(R"(statement_timeout|\bsavepoint\b|\brollback\b)",
                                                QRegularExpression::CaseInsensitiveOption);
    QString earlier;
    const Context limited = context.within(limit.duration);
    if (isInTransaction() && !sql.contains(keepsItsOwn)) {
        const qint64 milliseconds = std::min<qint64>(limit.duration.count(), INT_MAX);
        TUSK_TRY(results,
                 connection.queryAll(
                     QString("SHOW statement_timeout; SET LOCAL statement_timeout = %1").arg(milliseconds), context));
        for (const Row &row : results.value(0).rows)
            earlier = row.text("statement_timeout");
    }
    const Status outcome = run(limited);
    if (!earlier.isEmpty() && isInTransaction())
        TUSK_CHECK(connection.execute("SET LOCAL statement_timeout = " + quoteLiteral(earlier), Context().within(5s)));

    const bool wasStopped =
        !outcome && (outcome.error().kind == Error::Kind::TimedOut || outcome.error().sqlState() == "57014");
    if (!wasStopped || !limited.deadline.hasExpired() || !context.check())
        return outcome;
    return fail(Error::Kind::TooSlow,
                tr("Too slow: the statement was cancelled at the time limit of %1.")
                    .arg(formatSeconds(double(limit.duration.count()) / 1000)),
                outcome.error().hint.isEmpty() ? tr("Raise the limit, or exempt the statement.")
                                               : outcome.error().hint);
}

} // namespace Tusk
