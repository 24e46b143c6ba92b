#pragma once

#include "core/capture/capture_reader.h"

namespace Tusk {

/// All that the detail panes show of one event. Unlike an Event, it owns its data.
struct EventDetail
{
    struct Value
    {
        Cell::State state = Cell::NotSent;
        QByteArray text;
    };

    struct ColumnValues
    {
        Column column;
        Value before;
        Value after;
        bool isChanged = false;
    };

    static Result<EventDetail> read(CaptureReader &reader, qint64 number);

    qint64 number = -1;
    EventKind kind = EventKind::Raw;
    Capture::Fate fate = Capture::Fate::Stands;
    QString subject;
    QString summary;
    QByteArray content;
    QList<ColumnValues> columns; ///< Of a row change or a relation.

    Lsn recordLsn;
    Timestamp recordTime;
    bool isFromPlugin = false;
    QByteArray payload;
    QList<MessageField> fields;
};

} // namespace Tusk
