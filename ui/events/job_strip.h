#pragma once

#include "core/capture/selection.h"
#include "core/server/worker.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace Tusk {

/// What is being done, how far it has got, and a way to cancel. Hidden at first.
class ProgressStrip : public QWidget
{
    Q_OBJECT

public:
    explicit ProgressStrip(QWidget *parent = nullptr);

    void showProgress(const QString &title, double part);

Q_SIGNALS:
    void cancelled();

private:
    QLabel *m_title;
    QProgressBar *m_bar;
};

/// Runs one job at a time on a thread of its own, and shows itself if that takes long.
class JobStrip : public ProgressStrip
{
public:
    explicit JobStrip(QWidget *parent = nullptr);

    /// Cancels the job before. `job` takes a Context and a Progress, and captures by value; `done` gets its Result,
    /// unless it was cancelled.
    template <typename Job, typename Handler>
    void run(const QString &title, Job job, Handler done)
    {
        begin(title);
        const auto work = [job = std::move(job), token = m_token, part = m_part] {
            return job(Context{token}, Progress([part](double reached) { *part = reached; }));
        };
        whenDone(m_worker.run(work), this, [this, token = m_token, done = std::move(done)](const auto &result) {
            if (token.isCancelled())
                return;
            cancel();
            done(result);
        });
    }

    void cancel();
    bool isRunning() const { return m_tick.isActive(); }

private:
    void begin(const QString &title);

    Worker m_worker;
    CancelToken m_token;
    std::shared_ptr<std::atomic<double>> m_part;
    QString m_jobTitle;
    QTimer m_tick;
};

} // namespace Tusk
