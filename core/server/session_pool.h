#pragma once

#include "core/server/session.h"

namespace Tusk {

/// Runs independent tasks side by side on up to `size` connections, which are opened as needed.
/// A task always gets an open connection outside any transaction.
class SessionPool
{
public:
    SessionPool(ConnectionConfig config, int size, std::chrono::milliseconds idleTimeout);
    ~SessionPool();
    Q_DISABLE_COPY_MOVE(SessionPool)

    /// As Session::run().
    template <typename Task>
    auto run(Task task, const CancelToken &token)
    {
        using Outcome = std::invoke_result_t<Task, Connection &, const Context &>;
        auto promise = std::make_shared<QPromise<Outcome>>();
        promise->start();
        post({token, [promise, task = std::move(task)](const Result<Connection *> &connection,
                                                       const Context &context) mutable {
                  promise->addResult(connection ? task(**connection, context) : Outcome(fail(connection.error())));
                  promise->finish();
              }});
        return promise->future();
    }

    template <typename Task>
    auto run(Task task)
    {
        return run(std::move(task), m_token);
    }

    /// A token for one task, which is also cancelled when the pool ends.
    CancelToken newToken() const { return m_token.child(); }

private:
    struct Job
    {
        CancelToken token;
        std::function<void(const Result<Connection *> &, const Context &)> run;
    };
    struct Shared;

    void post(Job job);

    std::shared_ptr<Shared> m_shared;
    std::vector<std::unique_ptr<Worker>> m_workers;
    CancelToken m_token;
};

} // namespace Tusk
