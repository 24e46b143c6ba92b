#pragma once

#include "protocol/base/timestamp.h"

#include <chrono>

namespace Tusk {

/// What the user has chosen for the whole program. For the main thread.
struct Preferences
{
    static const Preferences &current();
    /// Stores these, and makes them current.
    void save() const;

    /// The moment in the zone that the user reads times in.
    QDateTime display(Timestamp time) const { return showsUtc ? time.toDateTime() : time.toDateTime().toLocalTime(); }

    bool showsUtc = false;
    int fontSize = 10;                ///< In points.
    qint64 captureLimit = 20LL << 30; ///< The most disk that one capture in the window may take.
    std::chrono::milliseconds pollInterval{2000};
};

} // namespace Tusk
