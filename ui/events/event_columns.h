#pragma once

#include "core/listing/event_row.h"
#include "ui/theme/theme.h"

namespace Tusk {

/// One column of an event list.
struct EventColumn
{
    /// How a cell is drawn. Kind carries the transaction's bracket; Summary is struck through once undone.
    enum class Look { Plain, Quiet, Kind, Summary };

    QString name; ///< As a filter calls this field, if it does.
    QString title;
    int characters = 0; ///< Its first width.
    Look look = Look::Plain;
    std::function<QString(const EventRow &)> text;
    std::function<std::optional<Tone>(const EventRow &)> tone; ///< Accent for a changed value; others for no value.
    QString meaning;                                           ///< The header's tooltip.
};

/// Time, LSN, XID, kind, table and summary.
QList<EventColumn> changeColumns();
/// Time, kind, and these columns of a table; see EventListing::setGridColumns().
QList<EventColumn> gridColumns(const QStringList &names);
/// Time, channel, sender and payload.
QList<EventColumn> notificationColumns();
EventColumn timeColumn();

Tone kindTone(EventKind kind);
/// A sign that tells the kinds apart without their colour.
QString kindSign(EventKind kind);

} // namespace Tusk
