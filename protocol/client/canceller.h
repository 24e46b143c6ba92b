#pragma once

#include "protocol/base/context.h"
#include "protocol/client/connection_config.h"
#include "protocol/wire/backend.h"

namespace Tusk {

/// Cancels what one session is running, from any thread. Closing its socket would not do: a backend that waits for a
/// lock never notices.
struct Canceller
{
    /// Returns once the server has hung up, when the request cannot hit a later query.
    void send(const Context &context) const;
    /// How long a cancel may take on this route.
    std::chrono::seconds patience() const;

    ConnectionConfig config;
    QString address;
    bool usesTls = false;
    Backend::BackendKeyData key;
};

} // namespace Tusk
