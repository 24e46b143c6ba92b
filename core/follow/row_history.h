#pragma once

#include "core/follow/row_trail.h"

namespace Tusk {

/// Every change to one row, oldest first, with what was not sent filled in from the change before.
struct RowHistory
{
    /// Either side of the event that it starts from.
    static constexpr qsizetype MostChanges = 5000;

    static Result<RowHistory> read(const CapturePtr &capture, qint64 event, const Context &context,
                                   const Progress &progress = {});

    QString title;
    QList<RowChange> changes;
    bool isShortened = false;
};

/// "status: new → sent; total: 1 → 2".
QString describeChange(const RowChange &change);

/// Whether the event lacks an old or an unchanged value that an earlier one might have.
bool lacksValues(const EventDetail &detail);
/// The event's columns, with such values taken from the row's earlier changes: never across a gap, a truncate or a
/// change of columns, from work that was rolled back, or in a capture that holds only some events.
Result<QList<EventDetail::ColumnValues>> recallValues(const CapturePtr &capture, qint64 event, const Context &context);

} // namespace Tusk
