#pragma once

#include "core/query/row_store.h"
#include "core/query/script.h"

#include <QDateTime>
#include <QElapsedTimer>
#include <QObject>

namespace Tusk {

struct StatementResult
{
    int number = 0;   ///< Its place in the script, from 1.
    RowStorePtr rows; ///< Null for a statement that returns none.
    QString tag;      ///< Empty until it completes.
    /// Seconds since the script was sent. The server holds back small results, so these are times of arrival.
    std::optional<double> firstRowAfter;
    double endedAfter = 0;
};

struct ConsoleMessage
{
    enum class Kind { Tag, Notice, Warning, Notification, Failure };

    Kind kind = Kind::Tag;
    QString text;
    QDateTime time = QDateTime::currentDateTimeUtc();
};

/// What a console's connection has produced, written on its thread and read on the GUI's.
class RunLog : public QObject, public ScriptHandler
{
    Q_OBJECT

public:
    static constexpr int MostResults = 100;
    static constexpr int MostMessages = 5000;
    static constexpr int LongestMessage = 10'000;

    struct News
    {
        QList<StatementResult> results; ///< The latest MostResults of the current run.
        QList<ConsoleMessage> messages; ///< Since the last look.
        qint64 copiedBytes = 0;
        qint64 copyTotal = 0;
    };

    void beginRun();
    void say(ConsoleMessage::Kind kind, const QString &text);
    void addCached(const RowStorePtr &rows);
    News take();
    std::optional<StatementResult> onlyResult() const;

    Status columns(const QList<Backend::ColumnDescription> &columns) override;
    Status row(RowStore::Values values) override;
    Status complete(const QString &tag) override;
    void copied(qint64 bytes, qint64 total) override;

Q_SIGNALS:
    /// Once, until the next take().
    void changed();

private:
    StatementResult &addResult();
    double elapsed() const { return double(m_clock.nsecsElapsed()) / 1e9; }
    void announce();

    mutable std::mutex m_mutex;
    News m_news;
    qint64 m_dropped = 0;
    std::shared_ptr<RowStore> m_filling;
    QElapsedTimer m_clock;
    std::atomic<bool> m_isAnnounced = false;
};

} // namespace Tusk
