#pragma once

#include "core/server/worker.h"
#include "protocol/client/connection.h"

namespace Tusk {

/// A listener that does not read pins the server-wide queue, and once that is full every NOTIFY fails.
/// While ours is behind, this asks the server from another thread whether it is waiting for us, and if that does harm
/// breaks the connection.
class ListenGuard
{
public:
    ListenGuard(Connection &listener, std::chrono::milliseconds patience);

    void noteReading();
    /// The server has answered, so nothing older than the question is waiting for us.
    void noteCaughtUp();
    /// Why the connection was broken.
    std::optional<Error> verdict() const;

private:
    class Watch;
    std::shared_ptr<Watch> m_watch;
    Worker m_worker;
};

} // namespace Tusk
