#pragma once

#include "core/server/worker.h"
#include "protocol/client/connection.h"

namespace Tusk {

/// Opens the connection if there is none, if it was lost, or if its backend has said that it is ending.
Status ensureOpen(ConnectionPtr &connection, const ConnectionConfig &config, const Context &context);

/// A connection on a thread of its own, opened on first use and again after it was lost.
class Session
{
public:
    explicit Session(ConnectionConfig config);
    ~Session();

    /// Queues `task(Connection &, const Context &)`, which returns a Result and captures by value.
    template <typename Task>
    auto run(Task task, const CancelToken &token)
    {
        using Outcome = std::invoke_result_t<Task, Connection &, const Context &>;
        return m_worker.run([state = m_state, task = std::move(task), context = Context{token}]() mutable -> Outcome {
            TUSK_CHECK(ensureOpen(state->connection, state->config, context));
            return task(*state->connection, context);
        });
    }

    template <typename Task>
    auto run(Task task)
    {
        return run(std::move(task), m_worker.token());
    }

    /// A token for one task, which is also cancelled when the session ends.
    CancelToken newToken() const { return m_worker.token().child(); }

private:
    struct State
    {
        ConnectionConfig config;
        ConnectionPtr connection;
    };

    std::shared_ptr<State> m_state;
    Worker m_worker;
};

} // namespace Tusk
