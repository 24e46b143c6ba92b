#include "protocol/client/connection.h"

#include "protocol/client/request.h"

#include <QRegularExpression>

namespace Tusk {

using namespace Backend;

namespace {

QStringList preambleFor(const Connection &connection, const QStringList &preamble, const QString &sql)
{
    if (preamble.isEmpty() || connection.transactionState() != TransactionState::Idle)
        return {};
    // These refuse to share a transaction. When read-only, that refusal is what we want.
    static const QRegularExpression runsAlone(
        R"(^\s*(vacuum|reindex|cluster|discard|call|alter\s+system|\w+\s+(database|tablespace|subscription|prepared)|\w+\s+(unique\s+)?index\s+concurrently)\b)",
        QRegularExpression::CaseInsensitiveOption);
    return !connection.config().readOnly && sql.contains(runsAlone) ? QStringList() : preamble;
}

} // namespace

/// Follows the server's answer to one query, up to ReadyForQuery.
class Connection::Exchange
{
public:
    Exchange(Connection &connection, ResultHandler &handler)
        : m_connection(connection), m_request(*connection.m_request), m_handler(handler)
    {}

    /// Fails when the exchange did not reach its end; an error that the server reported is in `serverError`.
    Status follow(const Context &context)
    {
        for (;;) {
            TUSK_TRY(frame, m_connection.receive(context));
            if (frame.tag == ReadyForQueryTag) {
                TUSK_TRY(state, parseReadyForQuery(frame.body));
                m_connection.m_transactionState = state;
                if (isLastReady())
                    return {};
                continue;
            }
            if (frame.tag == CopyBothResponseTag && expectsCopyBoth)
                return {};
            if (Status handled = handle(frame, context); !handled) {
                m_isCutShort = true;
                return handled;
            }
        }
    }

    /// Stops the query on the server after follow() gave up for `cause`, and says how it ended after all.
    Status abandon(Error cause)
    {
        const Canceller canceller = m_connection.canceller();
        const Context grace = Context().within(canceller.patience());
        canceller.send(grace);
        m_isAbandoned = true;
        const std::optional<Error> earlier = std::exchange(serverError, {});
        if (!follow(grace)) {
            m_connection.transport().close();
            cause.hint = tr("The server did not confirm the cancel, so the statement may still take effect.");
        } else if (!serverError && !earlier) {
            if (!m_isCutShort)
                return {};
            cause.hint = tr("The statement had already finished on the server.");
        }
        serverError = earlier;
        return fail(cause);
    }

    std::optional<Error> serverError;
    bool expectsCopyBoth = false;
    QList<quint32> parameterTypes;

private:
    /// A COPY that fails before it reads anything answers both of our Syncs, and one that fails later only the second.
    /// So after a failure, the answer to an empty query marks the end.
    bool isLastReady()
    {
        if (std::exchange(m_hasSyncedTwice, false) && (serverError || m_isAbandoned)) {
            m_connection.transport().send(Frontend::query(""));
            m_awaitsEmptyAnswer = true;
        }
        return !m_awaitsEmptyAnswer;
    }

    Status handle(const Frame &frame, const Context &context)
    {
        if (m_awaitsEmptyAnswer) [[unlikely]]
            m_awaitsEmptyAnswer = frame.tag != EmptyQueryResponseTag && frame.tag != ErrorResponseTag;
        if (m_isAbandoned && frame.tag != ErrorResponseTag && frame.tag != CopyInResponseTag) [[unlikely]] {
            m_isCutShort = m_isCutShort || frame.tag == DataRowTag || frame.tag == CopyDataTag;
            if (m_isCutShort)
                return {};
        }
        switch (frame.tag) {
        case DataRowTag:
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
            if (m_request.preambleLeft > 0) {
                --m_request.preambleLeft;
                return {};
            }
            m_request.log.count(tag);
            return m_handler.complete(tag);
        }
        case ErrorResponseTag: {
            TUSK_TRY(message, parseServerMessage(frame.body));
            if (const int position = message.fields.value('P').toInt(); position > m_request.preambleLength)
                message.fields['P'] = QString::number(position - m_request.preambleLength);
            if (!serverError)
                serverError = Error::fromServer(message);
            return {};
        }
        case ParameterDescriptionTag: {
            TUSK_TRY(types, parseParameterDescription(frame.body));
            parameterTypes = types;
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

    /// Waits for room to send. A server whose notices go unread stops reading, and one that has failed wants no more.
    Status listenWhileSending(const Context &context)
    {
        Transport &transport = m_connection.transport();
        for (;;) {
            TUSK_CHECK(transport.drainOutput(context));
            TUSK_TRY(count, transport.readMore(context, [] { return true; }));
            while (const std::optional<Frame> frame = transport.nextFrame()) {
                TUSK_TRY(handled, m_connection.handleAsynchronous(*frame));
                if (!handled)
                    return frame->tag == ErrorResponseTag ? handle(*frame, context)
                                                          : fail(unexpectedMessage(frame->tag, "COPY"));
            }
            if (count == 0)
                return {};
        }
    }

    void sendCopyData(const Context &context)
    {
        Transport &transport = m_connection.transport();
        const Status sent = [&]() -> Status {
            for (;;) {
                if (m_isAbandoned)
                    return fail(Error::Kind::Cancelled, tr("Cancelled."));
                TUSK_CHECK(context.check());
                TUSK_TRY(piece, m_handler.copyIn());
                if (piece.isEmpty())
                    return {};
                transport.send(Frontend::copyData(piece));
                TUSK_CHECK(listenWhileSending(context));
                if (serverError)
                    return {};
            }
        }();
        if (!sent && !serverError)
            serverError = sent.error();
        transport.send(sent ? Frontend::copyDone() : Frontend::copyFail(sent.error().message.toUtf8()));
        if (m_request.isExtended) { // The server ignored our Sync while it was copying.
            transport.send(Frontend::sync());
            m_hasSyncedTwice = true;
        }
    }

    Connection &m_connection;
    Request &m_request;
    ResultHandler &m_handler;
    bool m_isAbandoned = false;
    bool m_isCutShort = false; ///< The handler has missed something.
    bool m_hasSyncedTwice = false;
    bool m_awaitsEmptyAnswer = false;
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

QList<bool> StatementDescription::byteaColumns() const
{
    constexpr quint32 ByteaType = 17;
    QList<bool> binary;
    for (const ColumnDescription &column : columns)
        binary.append(column.type == ByteaType);
    return binary;
}

void Connection::sendRequest(const QByteArray &messages, Request request)
{
    while (onNotice && !m_startupNotices.isEmpty())
        onNotice(m_startupNotices.takeFirst());
    m_request = std::make_unique<Request>(std::move(request));
    m_transport->send(messages);
}

Status Connection::finishRequest(Exchange &exchange, const Context &context)
{
    Status outcome = exchange.follow(context);
    if (!outcome && outcome.error().kind == Error::Kind::Protocol)
        m_transport->close();
    else if (!outcome && isOpen())
        outcome = exchange.abandon(outcome.error());
    if (exchange.serverError)
        outcome = fail(*exchange.serverError);
    m_request->preambleLeft = 0;
    m_request->log.finish(outcome);
    return outcome;
}

void Connection::beginQuery(const QString &sql)
{
    const QStringList preamble = preambleFor(*this, m_preamble, sql);
    const QString whole = (preamble + QStringList{sql}).join("; ");
    sendRequest(Frontend::query(whole.toUtf8()),
                {.log = {*this, whole}, .preambleLeft = preamble.size(), .preambleLength = whole.size() - sql.size()});
}

Status Connection::finishQuery(ResultHandler &handler, const Context &context)
{
    Exchange exchange(*this, handler);
    return finishRequest(exchange, context);
}

Status Connection::beginCopyBoth(const QString &command, const Context &context)
{
    beginQuery(command);
    ResultHandler ignoring;
    Exchange exchange(*this, ignoring);
    exchange.expectsCopyBoth = true;
    return finishRequest(exchange, context);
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
    QList<Statement> all;
    for (const QString &sql : preambleFor(*this, m_preamble, statements.value(0).sql))
        all.append({sql});
    all.append(statements);

    QByteArray messages;
    for (const Statement &statement : all) {
        if (statement.parameters.size() > std::numeric_limits<quint16>::max())
            return fail(Error::Kind::Input, tr("A statement takes at most 65,535 parameters."));
        messages += Frontend::parse(statement.sql.toUtf8(), statement.parameters) +
                    Frontend::bind(statement.parameters, statement.binaryColumns) + Frontend::describePortal() +
                    Frontend::execute();
    }
    sendRequest(messages + Frontend::sync(),
                {.log = {*this, all}, .isExtended = true, .preambleLeft = all.size() - statements.size()});
    return finishQuery(handler, context);
}

Result<StatementDescription> Connection::describe(const Statement &statement, const Context &context)
{
    struct Describer : ResultHandler
    {
        Status columns(const QList<ColumnDescription> &columns) override
        {
            described = columns;
            return {};
        }
        QList<ColumnDescription> described;
    } describer;

    TUSK_CHECK(context.check());
    sendRequest(Frontend::parse(statement.sql.toUtf8(), statement.parameters) + Frontend::describeStatement() +
                    Frontend::sync(),
                {.log = {*this, "/* described, not run */ " + statement.sql}, .isExtended = true});
    Exchange exchange(*this, describer);
    TUSK_CHECK(finishRequest(exchange, context));
    return StatementDescription{exchange.parameterTypes, describer.described};
}

Result<QList<ResultSet>> Connection::queryPipeline(const QList<Statement> &statements, const Context &context)
{
    ResultCollector collector;
    TUSK_CHECK(run(statements, collector, context));
    return std::move(collector.results);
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
    TUSK_TRY(results, queryPipeline({Statement::withText(sql, values)}, context));
    return results.value(0);
}

Result<Row> Connection::queryRow(const QString &sql, const Context &context)
{
    TUSK_TRY(result, query(sql, context));
    if (result.rows.isEmpty())
        return fail(Error::Kind::Protocol, tr("The server returned no row where one was due."));
    return result.rows.first();
}

} // namespace Tusk
