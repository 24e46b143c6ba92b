#include "core/query/run_log.h"

#include "core/text/units.h"

namespace Tusk {

void RunLog::announce()
{
    if (!m_isAnnounced.load() && !m_isAnnounced.exchange(true))
        Q_EMIT changed();
}

void RunLog::beginRun()
{
    const std::lock_guard lock(m_mutex);
    m_news = {.messages = m_news.messages};
    m_filling.reset();
    m_clock.start();
}

void RunLog::say(ConsoleMessage::Kind kind, const QString &text)
{
    {
        const std::lock_guard lock(m_mutex);
        m_news.messages.append({kind, text.size() > LongestMessage ? text.first(LongestMessage) + "…" : text});
        if (m_news.messages.size() > MostMessages) {
            m_news.messages.removeFirst();
            ++m_dropped;
        }
    }
    announce();
}

void RunLog::addCached(const RowStorePtr &rows)
{
    const std::lock_guard lock(m_mutex);
    m_news.results = {{.number = 1, .rows = rows, .tag = QString("SELECT %1").arg(rows->rowCount())}};
}

RunLog::News RunLog::take()
{
    m_isAnnounced = false;
    const std::lock_guard lock(m_mutex);
    News news = m_news;
    m_news.messages.clear();
    if (const qint64 dropped = std::exchange(m_dropped, 0))
        news.messages.prepend(
            {ConsoleMessage::Kind::Warning, tr("%1 earlier messages are not shown.").arg(formatCount(dropped))});
    return news;
}

std::optional<StatementResult> RunLog::onlyResult() const
{
    const std::lock_guard lock(m_mutex);
    return m_news.results.size() == 1 ? std::optional(m_news.results.first()) : std::nullopt;
}

StatementResult &RunLog::addResult()
{
    QList<StatementResult> &results = m_news.results;
    results.append(StatementResult{.number = results.isEmpty() ? 1 : results.last().number + 1});
    if (results.size() > MostResults)
        results.removeFirst();
    return results.last();
}

Status RunLog::columns(const QList<Backend::ColumnDescription> &columns)
{
    const std::lock_guard lock(m_mutex);
    addResult().rows = m_filling = std::make_shared<RowStore>(columns);
    return {};
}

Status RunLog::row(RowStore::Values values)
{
    if (m_filling->rowCount() == 0) {
        const std::lock_guard lock(m_mutex);
        m_news.results.last().firstRowAfter = elapsed();
    }
    TUSK_CHECK(m_filling->append(values));
    announce();
    return {};
}

Status RunLog::complete(const QString &tag)
{
    {
        const std::lock_guard lock(m_mutex);
        StatementResult &result = std::exchange(m_filling, {}) ? m_news.results.last() : addResult();
        result.tag = tag;
        result.endedAfter = elapsed();
        m_news.copiedBytes = m_news.copyTotal = 0;
    }
    say(ConsoleMessage::Kind::Tag, tag);
    return {};
}

void RunLog::copied(qint64 bytes, qint64 total)
{
    {
        const std::lock_guard lock(m_mutex);
        m_news.copiedBytes = bytes;
        m_news.copyTotal = total;
    }
    announce();
}

} // namespace Tusk
