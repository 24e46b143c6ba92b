#pragma once

#include "core/capture/capture.h"

namespace Tusk {

/// One line of an event list. Unlike an Event, it owns its data.
struct EventRow
{
    /// One column's new value, or for a delete its old one.
    struct GridCell
    {
        Cell::State state = Cell::NotSent;
        bool isChanged = false;
        QString text;
    };

    /// The summary is cut at `limit` bytes.
    static EventRow from(const Capture &capture, qint64 number, const Record &record, const Event &event, size_t limit,
                         const std::vector<std::string> &gridColumns = {});

    bool is(quint32 kinds) const { return (kindMask(kind) & kinds) != 0; }

    qint64 number = 0;
    EventKind kind = EventKind::Raw;
    Capture::Fate fate = Capture::Fate::Stands;
    bool inTransaction = false;
    quint32 xid = 0;
    quint32 pid = 0; ///< Of a notification's sender.
    Lsn lsn;
    Timestamp time;
    bool isTimeOfSending = false; ///< The plugin gave no commit time.
    Timestamp missingSince;       ///< Of a gap in time; its summary leaves that to be shown in the reader's zone.
    QString subject;
    QString summary;
    QList<GridCell> cells; ///< Of a row change, one for each of the grid's columns.
};

/// "rolled back"; empty for an event that stands.
QString describeFate(Capture::Fate fate);

} // namespace Tusk
