#pragma once

#include "core/capture/block_summary.h"
#include "core/filter/syntax.h"
#include "protocol/replication/plugins.h"

// Ways to rule out a block without decoding it. Each says false only where no event can match.
namespace Tusk {

bool mayMatchSummary(const FilterNode &node, const BlockSummary &block);
bool mayMatchBytes(const FilterNode &node, std::string_view records, const PluginSetup &plugin);

} // namespace Tusk
