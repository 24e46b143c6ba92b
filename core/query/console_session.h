#pragma once

#include "core/query/result_cache.h"
#include "core/query/run_log.h"

#include <QTimer>

namespace Tusk {

struct ConsoleRun
{
    Script script;
    bool usesCache = false;
    bool isRolledBack = false; ///< For EXPLAIN ANALYZE, which really runs its statement.
};

/// One console tab's connection. Between runs it keeps reading, so notifications and a loss show at once.
/// It never carries on, on a new connection, what was meant for a transaction on the old one.
class ConsoleSession : public QObject
{
    Q_OBJECT

public:
    explicit ConsoleSession(ServerLink &server, QObject *parent = nullptr);
    ~ConsoleSession() override;

    void run(const ConsoleRun &run);
    void cancel() { m_runToken.cancel(); }

    bool isRunning() const { return m_isRunning; }
    bool isConnected() const { return m_isConnected; }
    Backend::TransactionState transactionState() const { return m_transactionState; }
    bool isInTransaction() const { return m_transactionState != Backend::TransactionState::Idle; }
    /// Since the run began, or how long it took.
    double runSeconds() const;
    double transactionSeconds() const { return double(m_transactionClock.elapsed()) / 1000; }
    /// When the results were read, if they came from the cache.
    const QDateTime &cachedAt() const { return m_cachedAt; }

Q_SIGNALS:
    /// At most every few frames.
    void progressed(const Tusk::RunLog::News &news);
    void succeeded();
    void failed(const Tusk::Error &error);
    /// The connection ended between runs. The next run opens another.
    void lost(const Tusk::Error &error);

private:
    struct Remote;
    struct Outcome;

    bool answerFromCache(const Statement &statement);
    void listen();
    void finish(const Outcome &outcome);
    void report();

    ResultCache &m_cache;
    std::shared_ptr<RunLog> m_log;
    std::shared_ptr<Remote> m_remote;
    CancelToken m_runToken;
    CancelToken m_listenToken;
    QTimer m_pause;
    bool m_isRunning = false;
    bool m_isConnected = false;
    bool m_hasSessionState = false;
    Backend::TransactionState m_transactionState = Backend::TransactionState::Idle;
    QElapsedTimer m_runClock;
    QElapsedTimer m_transactionClock;
    double m_lastRunSeconds = 0;
    QDateTime m_cachedAt;
    Worker m_worker;
};

} // namespace Tusk
