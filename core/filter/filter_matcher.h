#pragma once

#include "core/event/event_matcher.h"
#include "core/filter/syntax.h"

namespace Tusk {

std::shared_ptr<EventMatcher> makeFilterMatcher(std::shared_ptr<const FilterNode> root);

/// The position of the node's column in the relation. A name with no quotes may differ in letter case.
std::optional<size_t> findFilterColumn(const FilterNode &node, const Relation &relation);

} // namespace Tusk
