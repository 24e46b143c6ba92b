#pragma once

#include "core/filter/filter.h"
#include "core/filter/syntax.h"

namespace Tusk {

/// Blank text gives an And of nothing.
std::expected<FilterNode, FilterMistake> parseFilter(const QString &text, const QTimeZone &zone);

} // namespace Tusk
