#pragma once

#include "protocol/client/result_set.h"
#include "protocol/client/transport.h"
#include "protocol/wire/frontend.h"

namespace Tusk {

/// One SQL statement with values for its `$n` placeholders.
struct Statement
{
    QString sql;
    QList<Frontend::Parameter> parameters;

    static Statement withText(const QString &sql, const QStringList &values);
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

    /// Sends a command that opens a two-way copy, such as START_REPLICATION. Then read from transport().
    Status beginCopyBoth(const QString &command, const Context &context);
    /// Sends a query and returns at once; finishQuery() collects it.
    void beginQuery(const QString &sql);
    Status finishQuery(ResultHandler &handler, const Context &context);
    /// Deals with a message that may come at any time, such as a notice. False for any other.
    Result<bool> handleAsynchronous(const Frame &frame);

    Transport &transport() { return *m_transport; }
    const ConnectionConfig &config() const { return m_config; }
    bool isOpen() const { return m_transport->isOpen(); }
    qint32 backendPid() const { return m_key.pid; }
    /// As server_version_num: 150020 for 15.20.
    int serverVersion() const;
    /// A setting that the server reports, such as server_encoding.
    QString parameter(const QString &name) const { return m_parameters.value(name); }
    Backend::TransactionState transactionState() const { return m_transactionState; }

    std::function<void(const ServerMessage &)> onNotice;
    std::function<void(const Backend::Notification &)> onNotification;

private:
    class Exchange;

    Connection(ConnectionConfig config, std::unique_ptr<Transport> transport);
    Status startUp(const Context &context);
    Result<Frame> receive(const Context &context);
    void abandonQuery();

    ConnectionConfig m_config;
    std::unique_ptr<Transport> m_transport;
    QMap<QString, QString> m_parameters;
    Backend::BackendKeyData m_key;
    Backend::TransactionState m_transactionState = Backend::TransactionState::Idle;
    bool m_extended = false;
};

} // namespace Tusk
