#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

struct Delivery
{
    enum class Outcome {
        Arrived,
        Pooled, ///< Clients take turns on server connections, so a LISTEN does not stay with its client.
        Lost,   ///< It was sent, and did not come in time.
    };

    /// One sentence for the user.
    QString summary() const;
    /// Fails, with the cure, unless it arrived.
    Status status() const;

    Outcome outcome = Outcome::Lost;
    double seconds = 0; ///< The round trip, or how long we waited.
};

/// Listens on a channel of our own and notifies it from a second connection. An error means that it could not be
/// tried: on a standby, with a full queue, or on a read-only connection that is not pooled.
Result<Delivery> probeDelivery(const ConnectionConfig &config, const Context &context);

/// Whether a pooler lends this connection's backend to other clients. It only reads, and leaves no LISTEN behind.
Result<bool> sharesBackend(Connection &connection, const Context &context);

} // namespace Tusk
