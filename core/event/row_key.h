#pragma once

#include "protocol/replication/plugins.h"

namespace Tusk {

/// The positions of the columns whose values no two rows share; empty if none are known.
std::vector<size_t> keyColumns(const Relation &relation, const PluginSetup &plugin);

/// The value in the row as the change found it: the old one if it was sent, or else, for a column of the key, which
/// then cannot have changed, the new one.
Cell oldKeyCell(const Event &event, size_t column);
/// The value in the row as the change left it; for an unchanged TOAST value, the old one if it was sent.
Cell newCell(const Event &event, size_t column);

} // namespace Tusk
