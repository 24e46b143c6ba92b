#include "core/query/console_session.h"

#include "core/sql/classify.h"
#include "protocol/base/text.h"

namespace Tusk {

using Backend::TransactionState;
using Kind = ConsoleMessage::Kind;

struct ConsoleSession::Outcome
{
    Status status;
    bool isConnected = false;
    bool hasSessionState = false;
    TransactionState transactionState = TransactionState::Idle;
    bool mayHaveWritten = false;
    std::optional<QStringList> cacheableTables;
};

/// The part that lives on the worker's thread.
struct ConsoleSession::Remote
{
    bool isOpen() const { return connection && connection->isOpen(); }

    Status open(bool expectsTransaction, const Context &context)
    {
        if (isOpen())
            return {};
        if (expectsTransaction)
            return fail(transactionLost({}));
        TUSK_CHECK(ensureOpen(connection, config, context));
        connection->onNotice = [this](const ServerMessage &notice) {
            log->say(notice.severity() == u"WARNING" ? Kind::Warning : Kind::Notice,
                     notice.severity() + ": " + describeServerMessage(notice));
        };
        connection->onNotification = [this](const Backend::Notification &heard) {
            log->say(Kind::Notification,
                     tr("Notification on %1 from process %2: %3")
                         .arg(toQString(heard.channel), QString::number(heard.pid), toQString(heard.payload)));
        };
        return {};
    }

    Status runAndRollBack(const Script &script, const Context &context)
    {
        const bool isNested = connection->transactionState() != TransactionState::Idle;
        TUSK_CHECK(connection->execute(isNested ? "SAVEPOINT tuskscope_trial" : "BEGIN", context));
        const Status ran = runScript(*connection, script, *log, context);
        const Status undone = connection->execute(
            isNested ? "ROLLBACK TO tuskscope_trial; RELEASE tuskscope_trial" : "ROLLBACK", Context().within(10s));
        return ran ? undone : ran;
    }

    Outcome run(ConsoleRun request, bool expectsTransaction, const Context &context)
    {
        Script &script = request.script;
        script.policy.retries.onRetry = [this](const Error &cause, int retry) {
            log->say(Kind::Warning, tr("Retry %1, after: %2").arg(QString::number(retry), cause.message));
        };
        Outcome outcome{open(expectsTransaction, context)};
        if (!outcome.status)
            return outcome;
        outcome.status =
            request.isRolledBack ? runAndRollBack(script, context) : runScript(*connection, script, *log, context);
        outcome.mayHaveWritten = !classifySql(script.sql).isKnownReadOnly;
        if (outcome.status && request.usesCache && !outcome.mayHaveWritten)
            outcome.cacheableTables =
                cacheableTables(*connection, script.sql, context.within(5s)).value_or(std::nullopt);
        if (isOpen()) {
            outcome.isConnected = true;
            outcome.hasSessionState = connection->hasSessionState;
            outcome.transactionState = connection->transactionState();
        }
        return outcome;
    }

    /// Ends well when it is cancelled, and fails when the connection ends.
    Status listen(const Context &context)
    {
        const Status heard = [&]() -> Status {
            for (;;) {
                TUSK_TRY(frame, connection->transport().receive(context));
                if (frame.tag == Backend::ErrorResponseTag) {
                    TUSK_TRY(farewell, Backend::parseServerMessage(frame.body));
                    return fail(Error::fromServer(farewell));
                }
                TUSK_TRY(handled, connection->handleAsynchronous(frame));
                if (!handled)
                    return fail(Backend::unexpectedMessage(frame.tag, tr("a pause between queries")));
            }
        }();
        if (heard.error().kind == Error::Kind::Cancelled)
            return {};
        connection.reset();
        return heard;
    }

    ConnectionConfig config;
    std::shared_ptr<RunLog> log;
    ConnectionPtr connection;
};

ConsoleSession::ConsoleSession(ServerLink &server, QObject *parent)
    : QObject(parent), m_cache(server.service<ResultCache>()), m_log(std::make_shared<RunLog>()),
      m_remote(std::make_shared<Remote>(Remote{server.config(), m_log}))
{
    m_log->moveToThread(nullptr); // Whichever thread holds the last copy destroys it.
    m_pause.setSingleShot(true);
    m_pause.setInterval(30ms);
    connect(&m_pause, &QTimer::timeout, this, &ConsoleSession::report);
    connect(m_log.get(), &RunLog::changed, &m_pause, qOverload<>(&QTimer::start), Qt::QueuedConnection);
}

ConsoleSession::~ConsoleSession()
{
    m_worker.post([remote = m_remote] { remote->connection.reset(); }); // A socket must die on its own thread.
}

double ConsoleSession::runSeconds() const
{
    return m_isRunning ? double(m_runClock.nsecsElapsed()) / 1e9 : m_lastRunSeconds;
}

void ConsoleSession::report()
{
    Q_EMIT progressed(m_log->take());
}

bool ConsoleSession::answerFromCache(const Statement &statement)
{
    const std::optional<ResultCache::Hit> hit =
        isInTransaction() || m_hasSessionState ? std::nullopt : m_cache.find(statement);
    if (!hit)
        return false;
    m_cachedAt = QDateTime::currentDateTimeUtc().addMSecs(-hit->age.count());
    m_lastRunSeconds = 0;
    m_log->addCached(hit->rows);
    report();
    Q_EMIT succeeded();
    return true;
}

void ConsoleSession::run(const ConsoleRun &run)
{
    if (m_isRunning)
        return;
    m_log->beginRun();
    m_cachedAt = {};
    const Statement statement{run.script.sql, run.script.parameters};
    if (run.usesCache && answerFromCache(statement))
        return;

    m_isRunning = true;
    m_runClock.start();
    m_listenToken.cancel();
    m_runToken = m_worker.token().child();
    const auto work = [remote = m_remote, run, expectsTransaction = isInTransaction(), context = Context{m_runToken}] {
        return remote->run(run, expectsTransaction, context);
    };
    whenDone(m_worker.run(work), this, [this, statement, ticket = m_cache.ticket()](const Outcome &outcome) {
        const std::optional<StatementResult> result = m_log->onlyResult();
        if (outcome.mayHaveWritten)
            m_cache.clear();
        else if (outcome.cacheableTables && result && result->rows)
            m_cache.store(statement, result->rows, *outcome.cacheableTables, ticket);
        finish(outcome);
    });
}

void ConsoleSession::finish(const Outcome &outcome)
{
    m_lastRunSeconds = runSeconds();
    m_isRunning = false;
    if (!isInTransaction())
        m_transactionClock = m_runClock;
    m_isConnected = outcome.isConnected;
    m_hasSessionState = outcome.hasSessionState;
    m_transactionState = outcome.transactionState;
    if (m_isConnected)
        listen();
    if (!outcome.status)
        m_log->say(Kind::Failure, describeFailure(outcome.status.error()));
    report();
    if (outcome.status)
        Q_EMIT succeeded();
    else
        Q_EMIT failed(outcome.status.error());
}

void ConsoleSession::listen()
{
    m_listenToken = m_worker.token().child();
    const auto work = [remote = m_remote, context = Context{m_listenToken}] { return remote->listen(context); };
    whenDone(m_worker.run(work), this, [this, token = m_listenToken](const Status &ended) {
        if (ended || (token.isCancelled() && isInTransaction())) // The run that follows reports the lost transaction.
            return;
        const Error error = isInTransaction()
                                ? transactionLost(ended.error())
                                : Error{.kind = Error::Kind::Connection,
                                        .message = tr("The connection was lost: %1").arg(ended.error().message),
                                        .hint = tr("The next run opens another, without this one's settings, "
                                                   "temporary tables or LISTENs.")};
        m_isConnected = m_hasSessionState = false;
        m_transactionState = TransactionState::Idle;
        m_log->say(Kind::Failure, error.toString());
        Q_EMIT lost(error);
    });
}

} // namespace Tusk
