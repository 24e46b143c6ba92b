#include "core/server/worker.h"

#include <QThread>

#include <deque>

namespace Tusk {
namespace {

std::mutex workerThreadsMutex;
std::vector<std::unique_ptr<QThread>> workerThreads;

} // namespace

struct Worker::Queue
{
    std::function<void()> take()
    {
        std::function<void()> task;
        std::ignore = waitUntil(
            [&] {
                const std::lock_guard lock(mutex);
                if (tasks.empty())
                    return false;
                task = std::move(tasks.front());
                tasks.pop_front();
                return true;
            },
            idle);
        return task;
    }

    std::mutex mutex;
    std::deque<std::function<void()>> tasks; ///< An empty one ends the thread.
    Context idle;
    CancelToken token;
};

Worker::Worker() : m_queue(std::make_shared<Queue>())
{
    const std::lock_guard lock(workerThreadsMutex);
    std::erase_if(workerThreads, [](const auto &thread) { return thread->isFinished() && thread->wait(); });
    workerThreads.emplace_back(QThread::create([queue = m_queue] {
        while (const auto task = queue->take())
            task();
    }));
    workerThreads.back()->moveToThread(nullptr);
    workerThreads.back()->start();
}

Worker::~Worker()
{
    m_queue->token.cancel();
    post({});
}

void Worker::post(std::function<void()> task)
{
    {
        const std::lock_guard lock(m_queue->mutex);
        m_queue->tasks.push_back(std::move(task));
    }
    m_queue->idle.token.wake();
}

const CancelToken &Worker::token() const
{
    return m_queue->token;
}

void Worker::waitForAll()
{
    for (;;) {
        std::unique_lock lock(workerThreadsMutex);
        const auto threads = std::exchange(workerThreads, {});
        lock.unlock();
        if (threads.empty())
            return;
        for (const auto &thread : threads)
            thread->wait();
    }
}

} // namespace Tusk
