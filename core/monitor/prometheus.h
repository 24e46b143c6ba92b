#pragma once

#include "core/monitor/tracker.h"

namespace Tusk {

/// Prometheus's text format, for servers by name. One that is down is null, and has no figures, not even stale ones.
/// An unknown figure is left out.
QByteArray prometheusText(const QMap<QString, const Observation *> &servers);

} // namespace Tusk
