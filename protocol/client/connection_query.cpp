#include "protocol/client/connection.h"

namespace Tusk {

using namespace Backend;

/// Follows the server's answer to one query, up to ReadyForQuery.
class Connection::Exchange
{
public:
    Exchange(Connection &connection, ResultHandler &handler) : m_connection(connection), m_handler(handler) {}

    /// Fails when the exchange did not reach its end; an error that the server reported is in `serverError`.
    Status follow(const Context &context)
    {
        for (;;) {
            TUSK_TRY(frame, m_connection.receive(context));
            if (frame.tag == ReadyForQueryTag) {
                TUSK_TRY(state, parseReadyForQuery(frame.body));
                m_connection.m_transactionState = state;
                return {};
            }
            if (frame.tag == CopyBothResponseTag && expectsCopyBoth)
                return {};
            TUSK_CHECK(handle(frame, context));
        }
    }

    std::optional<Error> serverError;
    bool expectsCopyBoth = false;
    bool discardsRows = false;

private:
    Status handle(const Frame &frame, const Context &context)
    {
        switch (frame.tag) {
        case DataRowTag:
            if (discardsRows)
                return {};
            TUSK_CHECK(parseDataRow(frame.body, m_values));
            if (qsizetype(m_values.size()) != m_columnCount)
                return fail(Error::Kind::Protocol, tr("A row does not have the columns that the server described."));
            return m_handler.row(m_values);
        case RowDescriptionTag: {
            TUSK_TRY(columns, parseRowDescription(frame.body));
            m_columnCount = columns.size();
            return m_handler.columns(columns);
        }
        case CommandCompleteTag: {
            TUSK_TRY(tag, parseCommandComplete(frame.body));
            m_columnCount = -1;
            return m_handler.complete(tag);
        }
        case ErrorResponseTag: {
            TUSK_TRY(message, parseServerMessage(frame.body));
            if (!serverError)
                serverError = Error::fromServer(message);
            return {};
        }
        case CopyOutResponseTag: {
            TUSK_TRY(response, parseCopyResponse(frame.body));
            return m_handler.copyOutBegins(response);
        }
        case CopyDataTag: return m_handler.copyOut(frame.body);
        case CopyInResponseTag: sendCopyData(context); return {};
        case ParseCompleteTag:
        case BindCompleteTag:
        case NoDataTag:
        case EmptyQueryResponseTag:
        case CopyDoneTag: return {};
        default: return fail(unexpectedMessage(frame.tag, tr("a query")));
        }
    }

    void sendCopyData(const Context &context)
    {
        Transport &transport = m_connection.transport();
        const Status sent = [&]() -> Status {
            for (;;) {
                TUSK_CHECK(context.check());
                TUSK_TRY(piece, m_handler.copyIn());
                if (piece.isEmpty())
                    return {};
                transport.send(Frontend::copyData(piece));
                TUSK_CHECK(transport.drainOutput(context));
            }
        }();
        if (!sent)
            serverError = sent.error();
        transport.send(sent ? Frontend::copyDone() : Frontend::copyFail(sent.error().message.toUtf8()));
        if (m_connection.m_extended) // The server ignored our Sync while it was copying.
            transport.send(Frontend::sync());
    }

    Connection &m_connection;
    ResultHandler &m_handler;
    std::vector<RawValue> m_values;
    qsizetype m_columnCount = -1;
};

Statement Statement::withText(const QString &sql, const QStringList &values)
{
    Statement statement{sql};
    for (const QString &value : values)
        statement.parameters.append({.value = value.toUtf8()});
    return statement;
}

void Connection::beginQuery(const QString &sql)
{
    m_extended = false;
    m_transport->send(Frontend::query(sql.toUtf8()));
}

Status Connection::finishQuery(ResultHandler &handler, const Context &context)
{
    Exchange exchange(*this, handler);
    const Status followed = exchange.follow(context);
    if (!followed && followed.error().kind == Error::Kind::Protocol)
        m_transport->close();
    else if (!followed && isOpen())
        abandonQuery();
    return exchange.serverError ? fail(*exchange.serverError) : followed;
}

void Connection::abandonQuery()
{
    // Closing the socket would not do: a backend that waits for a lock never notices.
    const Context grace = Context().within(3s);
    if (const auto side = Transport::open(m_config, grace)) {
        (*side)->send(Frontend::cancelRequest(m_key.pid, m_key.key));
        std::ignore = (*side)->receive(grace); // Once it hangs up, the request cannot hit a later query.
    }
    ResultHandler ignoring;
    Exchange rest(*this, ignoring);
    rest.discardsRows = true;
    if (!rest.follow(grace))
        m_transport->close();
}

Status Connection::beginCopyBoth(const QString &command, const Context &context)
{
    beginQuery(command);
    ResultHandler ignoring;
    Exchange exchange(*this, ignoring);
    exchange.expectsCopyBoth = true;
    const Status followed = exchange.follow(context);
    return exchange.serverError ? fail(*exchange.serverError) : followed;
}

Status Connection::run(const QString &sql, ResultHandler &handler, const Context &context)
{
    TUSK_CHECK(context.check());
    beginQuery(sql);
    return finishQuery(handler, context);
}

Status Connection::run(const QList<Statement> &statements, ResultHandler &handler, const Context &context)
{
    TUSK_CHECK(context.check());
    QByteArray messages;
    for (const Statement &statement : statements) {
        messages += Frontend::parse(statement.sql.toUtf8(), statement.parameters) +
                    Frontend::bind(statement.parameters) + Frontend::describePortal() + Frontend::execute();
    }
    m_extended = true;
    m_transport->send(messages + Frontend::sync());
    return finishQuery(handler, context);
}

Status Connection::execute(const QString &sql, const Context &context)
{
    ResultHandler ignoring;
    return run(sql, ignoring, context);
}

Result<QList<ResultSet>> Connection::queryAll(const QString &sql, const Context &context)
{
    ResultCollector collector;
    TUSK_CHECK(run(sql, collector, context));
    return std::move(collector.results);
}

Result<ResultSet> Connection::query(const QString &sql, const Context &context)
{
    TUSK_TRY(results, queryAll(sql, context));
    return results.value(results.size() - 1);
}

Result<ResultSet> Connection::query(const QString &sql, const QStringList &values, const Context &context)
{
    ResultCollector collector;
    TUSK_CHECK(run({Statement::withText(sql, values)}, collector, context));
    return collector.results.value(0);
}

Result<Row> Connection::queryRow(const QString &sql, const Context &context)
{
    TUSK_TRY(result, query(sql, context));
    if (result.rows.isEmpty())
        return fail(Error::Kind::Protocol, tr("The server returned no row where one was due."));
    return result.rows.first();
}

} // namespace Tusk
