#include "core/server/session_pool.h"

#include "protocol/client/transaction.h"

#include <deque>

namespace Tusk {

struct SessionPool::Shared
{
    /// The next job. With none in time, or once the pool has ended, the lane is marked as free.
    std::optional<Job> take(size_t lane)
    {
        std::unique_lock lock(mutex);
        ++waiting;
        lock.unlock();
        std::optional<Job> job;
        const auto claim = [&] {
            if (!jobs.empty()) {
                job = std::move(jobs.front());
                jobs.pop_front();
                --waiting;
            }
            return job.has_value();
        };
        const auto claimUnderLock = [&] {
            const std::lock_guard guard(mutex);
            return claim();
        };
        if (waitUntil(claimUnderLock, idle.within(idleTimeout)))
            return job;
        lock.lock();
        if (!claim()) {
            --waiting;
            isServing[lane] = false;
        }
        return job;
    }

    void serve(size_t lane)
    {
        ConnectionPtr connection;
        while (const std::optional<Job> job = take(lane)) {
            const Context context{job->token};
            job->run(ensureOpen(connection, config, context).transform([&] { return connection.get(); }), context);
            if (connection)
                rollBack(*connection);
        }
    }

    ConnectionConfig config;
    std::chrono::milliseconds idleTimeout;
    Context idle;
    std::mutex mutex;
    std::deque<Job> jobs;
    std::vector<bool> isServing;
    size_t waiting = 0;
};

SessionPool::SessionPool(ConnectionConfig config, int size, std::chrono::milliseconds idleTimeout)
    : m_shared(std::make_shared<Shared>()), m_workers(std::max(size, 1))
{
    m_shared->config = std::move(config);
    m_shared->idleTimeout = idleTimeout;
    m_shared->idle.token = m_token;
    m_shared->isServing.resize(m_workers.size());
}

SessionPool::~SessionPool()
{
    m_token.cancel();
}

void SessionPool::post(Job job)
{
    const std::lock_guard lock(m_shared->mutex);
    m_shared->jobs.push_back(std::move(job));
    m_token.wake();
    const size_t lane =
        std::find(m_shared->isServing.begin(), m_shared->isServing.end(), false) - m_shared->isServing.begin();
    if (m_shared->jobs.size() <= m_shared->waiting || lane == m_workers.size())
        return;
    m_shared->isServing[lane] = true;
    if (!m_workers[lane])
        m_workers[lane] = std::make_unique<Worker>();
    m_workers[lane]->post([shared = m_shared, lane] { shared->serve(lane); });
}

} // namespace Tusk
