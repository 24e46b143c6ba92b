#pragma once

#include "core/doctor/finding.h"

namespace Tusk::Doctor {

struct Options
{
    std::optional<ConnectionConfig> subscriber;
    QString table;   ///< As typed.
    QString channel; ///< Exactly.
    /// For each of the searches that can be long: backlogs, their rehearsal, sequences, payloads.
    std::chrono::milliseconds timeLimit = 2s;
    bool mayTakeLastSlot = false;
    /// Called on the examining thread, with what it is about to do.
    std::function<void(const QString &)> progress;
};

/// Examines a publisher and, if there is one, its subscriber. It changes nothing: at most it makes temporary copies of
/// slots, and sends a probe on a channel of its own.
Result<Diagnosis> diagnose(Connection &publisher, const Options &options, const Context &context);

/// Only the rules that the server's own catalogs answer, for badges. These findings come without their fixes.
Result<Findings> quickFindings(Connection &connection, const Context &context);

} // namespace Tusk::Doctor
