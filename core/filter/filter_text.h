#pragma once

#include "protocol/base/timestamp.h"

#include <string_view>

// Writes filters, with any name or value kept as text.
namespace Tusk {

QString filterName(const QString &name);
QString filterValue(const QString &value);
/// `table = orders`, in a form that names this table alone.
QString tableFilter(std::string_view schema, std::string_view name);
/// From `first` up to, and without, `end`.
QString timeFilter(Timestamp first, Timestamp end);
/// Holds for every event that `condition` does not match, also where it is unknown.
QString excludingFilter(const QString &condition);
/// Holds where both do. Either may be blank.
QString bothFilters(const QString &one, const QString &other);

} // namespace Tusk
