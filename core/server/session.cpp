#include "core/server/session.h"

namespace Tusk {

Session::Session(ConnectionConfig config) : m_state(std::make_shared<State>(State{std::move(config)})) {}

Session::~Session()
{
    m_worker.post([state = m_state] { state->connection.reset(); }); // A socket must die on its own thread.
}

Status ensureOpen(ConnectionPtr &connection, const ConnectionConfig &config, const Context &context)
{
    TUSK_CHECK(context.check());
    if (connection && connection->isOpen())
        return {};
    TUSK_TRY(opened, Connection::open(config, context));
    connection = std::move(opened);
    return {};
}

} // namespace Tusk
