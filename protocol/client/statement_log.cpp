#include "protocol/client/statement_log.h"

#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

std::mutex observersMutex;
std::vector<const StatementObserver *> observers;
std::atomic<quint64> lastStatementId = 0;

bool isObserved()
{
    const std::lock_guard lock(observersMutex);
    return !observers.empty();
}

QString parameterText(const Frontend::Parameter &parameter)
{
    constexpr qsizetype Longest = 1000;
    if (!parameter.value)
        return "NULL";
    if (parameter.binary || parameter.value->size() > Longest)
        return tr("<%1 bytes>").arg(parameter.value->size());
    return quoteLiteral(QString::fromUtf8(*parameter.value));
}

} // namespace

StatementObserver::StatementObserver(std::function<void(const LoggedStatement &)> heard) : m_heard(std::move(heard))
{
    const std::lock_guard lock(observersMutex);
    observers.push_back(this);
}

StatementObserver::~StatementObserver()
{
    const std::lock_guard lock(observersMutex);
    std::erase(observers, this);
}

StatementRecorder::StatementRecorder(const Connection &connection, const QString &sql)
    : StatementRecorder(connection, QList{Statement{sql}})
{}

StatementRecorder::StatementRecorder(const Connection &connection, const QList<Statement> &statements)
{
    if (!isObserved())
        return;
    QStringList texts;
    for (const Statement &statement : statements) {
        texts.append(statement.sql);
        std::ranges::transform(statement.parameters, std::back_inserter(m_entry.parameters), parameterText);
    }
    m_entry.id = ++lastStatementId;
    m_entry.time = Timestamp::now();
    m_entry.connection = tr("%1 pid %2").arg(connection.config().label(), QString::number(connection.backendPid()));
    m_entry.sql = texts.join(";\n");
    publish();
    m_timer.start();
}

void StatementRecorder::count(const QString &tag)
{
    if (m_entry.id == 0)
        return;
    bool hasCount = false;
    const qint64 rows = tag.section(' ', -1).toLongLong(&hasCount);
    if (hasCount)
        m_entry.rows = m_entry.rows.value_or(0) + rows;
}

void StatementRecorder::finish(const Status &outcome)
{
    if (m_entry.id == 0)
        return;
    m_entry.seconds = double(m_timer.nsecsElapsed()) / 1e9;
    m_entry.error = outcome ? QString() : outcome.error().message;
    publish();
}

void StatementRecorder::publish() const
{
    const std::lock_guard lock(observersMutex);
    for (const StatementObserver *observer : observers)
        observer->m_heard(m_entry);
}

} // namespace Tusk
