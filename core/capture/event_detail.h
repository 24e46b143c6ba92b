#pragma once

#include "core/capture/capture_reader.h"

namespace Tusk {

/// All that the detail panes show of one event. Unlike an Event, it owns its data.
struct EventDetail
{
    struct Value
    {
        bool isKnown() const { return state == Cell::Value || state == Cell::Null; }
        bool isRecalled() const { return takenFromEvent >= 0; }

        Cell::State state = Cell::NotSent;
        QByteArray text;
        /// For a value that the server did not send here: the earlier event that had it.
        qint64 takenFromEvent = -1;
        Lsn takenFromLsn;
    };

    struct ColumnValues
    {
        Column column;
        Value before;
        Value after;
        bool isChanged = false;
    };

    static Result<EventDetail> read(CaptureReader &reader, qint64 number);
    /// None unless the event has a relation.
    static QList<ColumnValues> columnsOf(const Event &event);

    qint64 number = -1;
    EventKind kind = EventKind::Raw;
    Capture::Fate fate = Capture::Fate::Stands;
    quint32 xid = 0;
    quint32 pid = 0;
    Lsn lsn;
    Timestamp time;
    QString name;
    QString tableFilter; ///< Of its table, or its first.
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
