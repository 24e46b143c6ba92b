#pragma once

#include "protocol/base/timestamp.h"
#include "protocol/client/connection.h"

#include <QElapsedTimer>

namespace Tusk {

/// One round trip. It is reported twice under one id: when sent, and when answered. Secrets are not masked yet.
struct LoggedStatement
{
    quint64 id = 0;
    Timestamp time;
    QString connection;
    QString sql;
    QStringList parameters;        ///< As SQL literals.
    std::optional<double> seconds; ///< Empty while it runs.
    std::optional<qint64> rows;
    QString error;
};

/// Hears of every statement of every connection, on that connection's thread, for as long as it lives.
class StatementObserver
{
public:
    explicit StatementObserver(std::function<void(const LoggedStatement &)> heard);
    ~StatementObserver();
    Q_DISABLE_COPY_MOVE(StatementObserver)

private:
    friend class StatementRecorder;
    std::function<void(const LoggedStatement &)> m_heard;
};

/// Tells the observers of one round trip. With none, it does no work.
class StatementRecorder
{
public:
    StatementRecorder(const Connection &connection, const QString &sql);
    StatementRecorder(const Connection &connection, const QList<Statement> &statements);

    /// Adds the rows that a command tag counts.
    void count(const QString &tag);
    void finish(const Status &outcome);

private:
    void publish() const;

    LoggedStatement m_entry;
    QElapsedTimer m_timer;
};

} // namespace Tusk
