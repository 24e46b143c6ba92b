#pragma once

#include "protocol/base/context.h"

#include <QFuture>
#include <QFutureWatcher>
#include <QPromise>

namespace Tusk {

/// A thread that runs blocking tasks one after another, and serves its sockets in between.
class Worker
{
public:
    Worker();
    /// Cancels token() and returns at once; the thread ends after the tasks that it was given.
    ~Worker();
    Q_DISABLE_COPY_MOVE(Worker)

    /// Tasks outlive their caller, so they must capture by value.
    void post(std::function<void()> task);

    template <typename Task>
    auto run(Task task)
    {
        auto promise = std::make_shared<QPromise<std::invoke_result_t<Task>>>();
        promise->start();
        post([promise, task = std::move(task)]() mutable {
            promise->addResult(task());
            promise->finish();
        });
        return promise->future();
    }

    const CancelToken &token() const;

    /// Lets destroyed workers clean up on their servers before the program ends.
    static void waitForAll();

private:
    struct Queue;
    std::shared_ptr<Queue> m_queue;
};

/// Calls `handler` with the result on the receiver's thread, unless the receiver is gone by then.
/// Qt 6.4's QFuture::then() crashes in that case.
template <typename T, typename Handler>
void whenDone(const QFuture<T> &future, QObject *receiver, Handler handler)
{
    auto *watcher = new QFutureWatcher<T>(receiver);
    QObject::connect(watcher, &QFutureWatcherBase::finished, receiver,
                     [watcher, handler = std::move(handler)]() mutable {
                         watcher->deleteLater();
                         handler(watcher->result());
                     });
    watcher->setFuture(future);
}

} // namespace Tusk
