#pragma once

#include "core/capture/event_detail.h"

// Filters that hold for the events with the same value in a cell as this one.
namespace Tusk {

/// `field` is a filter's field, or `row.` and a column's name. With none, it is the event's row or content.
QString fieldCondition(const EventDetail &detail, const QString &field);
QString columnCondition(const EventDetail &detail, const EventDetail::ColumnValues &values, bool isBefore);

} // namespace Tusk
