#pragma once

#include "protocol/client/canceller.h"
#include "protocol/client/result_set.h"
#include "protocol/client/transport.h"
#include "protocol/wire/frontend.h"

namespace Tusk {

/// One SQL statement with values for its `$n` placeholders.
struct Statement
{
    QString sql;
    QList<Frontend::Parameter> parameters;
    /// Which result columns come in binary; all are text if it is empty.
    QList<bool> binaryColumns;

    static Statement withText(const QString &sql, const QStringList &values);
};

/// What a statement would take and return.
struct StatementDescription
{
    QList<quint32> parameterTypes;
    QList<Backend::ColumnDescription> columns;

    /// For Statement::binaryColumns: bytea as its own bytes, at half the size of its text.
    QList<bool> byteaColumns() const;
};

class Connection;
using ConnectionPtr = std::unique_ptr<Connection>;

/// A session with a server. Its calls block, and it belongs to the worker thread that opened it.
/// A cancelled or timed-out query is cancelled on the server too; if that fails, the connection is closed.
class Connection
{
public:
    static Result<ConnectionPtr> open(const ConnectionConfig &config, const Context &context);
    ~Connection();
    /// Replaces the session with a new one, keeping the callbacks.
    Status reopen(const Context &context);

    /// Runs one or more statements with the simple protocol, the only one that replication connections take.
    Status run(const QString &sql, ResultHandler &handler, const Context &context);
    /// Runs the statements in one round trip and one implicit transaction.
    Status run(const QList<Statement> &statements, ResultHandler &handler, const Context &context);

    Status execute(const QString &sql, const Context &context);
    /// The last statement's result.
    Result<ResultSet> query(const QString &sql, const Context &context);
    Result<ResultSet> query(const QString &sql, const QStringList &values, const Context &context);
    /// Fails unless there is a row.
    Result<Row> queryRow(const QString &sql, const Context &context);
    /// A result for each statement of the script.
    Result<QList<ResultSet>> queryAll(const QString &sql, const Context &context);
    /// A result for each statement, in one round trip.
    Result<QList<ResultSet>> queryPipeline(const QList<Statement> &statements, const Context &context);
    /// Parses the statement and runs nothing.
    Result<StatementDescription> describe(const Statement &statement, const Context &context);

    /// Whether a pooler such as PgBouncer stands between us and the server. The first call may send a query.
    Result<bool> isPooled(const Context &context);
    /// Fails through a pooler, saying that `feature` needs a direct connection.
    Status requireDirect(const QString &feature, const Context &context);
    /// Whether settings such as read-only had to be left out at start-up, and are sent with each transaction.
    bool repeatsSettings() const { return !m_preamble.isEmpty(); }

    /// Sends a command that opens a two-way copy, such as START_REPLICATION. Then read from transport().
    Status beginCopyBoth(const QString &command, const Context &context);
    /// Sends a query and returns at once; finishQuery() collects it.
    void beginQuery(const QString &sql);
    Status finishQuery(ResultHandler &handler, const Context &context);
    /// Deals with a message that may come at any time, such as a notice. False for any other.
    Result<bool> handleAsynchronous(const Frame &frame);

    Transport &transport() { return *m_transport; }
    const LinkSecurity &security() const { return m_security; }
    /// Names only the host that was reached, so that a second connection finds the same server.
    const ConnectionConfig &config() const { return m_config; }
    bool isOpen() const { return m_transport->isOpen(); }
    qint32 backendPid() const { return m_key.pid; }
    Canceller canceller() const { return {m_config, m_transport->address(), m_transport->usesTls(), m_key}; }
    /// As server_version_num: 150020 for 15.20.
    int serverVersion() const;
    /// A setting that the server reports, such as server_encoding.
    QString parameter(const QString &name) const { return m_parameters.value(name); }
    Backend::TransactionState transactionState() const { return m_transactionState; }
    /// The notices of start-up that onNotice has not heard.
    QList<ServerMessage> takeStartupNotices() { return std::exchange(m_startupNotices, {}); }

    /// It hears the notices of start-up too, ahead of the next request.
    std::function<void(const ServerMessage &)> onNotice;
    std::function<void(const Backend::Notification &)> onNotification;
    /// Set by whoever runs a statement whose effect a new session would lack, such as SET.
    bool hasSessionState = false;

private:
    class Exchange;
    friend class Connector;
    struct Request;

    explicit Connection(ConnectionConfig config);
    Result<Frame> receive(const Context &context);
    void sendRequest(const QByteArray &messages, Request request);
    Status finishRequest(Exchange &exchange, const Context &context);

    ConnectionConfig m_requested;
    ConnectionConfig m_config;
    std::unique_ptr<Transport> m_transport;
    LinkSecurity m_security;
    QMap<QString, QString> m_parameters;
    Backend::BackendKeyData m_key;
    Backend::TransactionState m_transactionState = Backend::TransactionState::Idle;
    std::optional<bool> m_isPooled;
    QStringList m_preamble;                ///< Statements that begin each transaction.
    QList<ServerMessage> m_startupNotices; ///< Those that onNotice has yet to hear.
    std::unique_ptr<Request> m_request;
};

} // namespace Tusk
