#pragma once

#include "core/doctor/facts.h"

namespace Tusk::Doctor {

/// The way of the table that was asked about, from its publication to the subscriber's rows.
QList<ChainLink> walkChain(const Facts &facts, const Findings &findings);

} // namespace Tusk::Doctor
