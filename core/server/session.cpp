#include "core/server/session.h"

#include <QEventLoop>

namespace Tusk {
namespace {

/// Whether nothing but notices has arrived while it was idle. A backend says goodbye a moment before it hangs up.
bool hasStayedQuiet(Connection &connection)
{
    QEventLoop().processEvents();
    if (!connection.transport().readMore({}, [] { return true; }))
        return false;
    while (const std::optional<Frame> frame = connection.transport().nextFrame()) {
        if (!connection.handleAsynchronous(*frame).value_or(false))
            return false;
    }
    return true;
}

} // namespace

Session::Session(ConnectionConfig config) : m_state(std::make_shared<State>(State{std::move(config)})) {}

Session::~Session()
{
    m_worker.post([state = m_state] { state->connection.reset(); }); // A socket must die on its own thread.
}

Status ensureOpen(ConnectionPtr &connection, const ConnectionConfig &config, const Context &context)
{
    TUSK_CHECK(context.check());
    if (connection && hasStayedQuiet(*connection) && connection->isOpen())
        return {};
    connection.reset();
    TUSK_TRY(opened, Connection::open(config, context));
    connection = std::move(opened);
    return {};
}

} // namespace Tusk
