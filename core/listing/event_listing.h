#pragma once

#include "core/capture/event_detail.h"
#include "core/export/capture_export.h"
#include "core/listing/event_row.h"
#include "core/server/worker.h"

#include <QTimer>

namespace Tusk {

/// Rows `first` up to, and without, `end`.
struct RowRange
{
    qint64 first = 0;
    qint64 end = 0;

    bool operator==(const RowRange &) const = default;
};

/// The matching events of a capture, as rows for the GUI thread. All reading happens on a thread of its own, and only
/// the rows around those on screen are held, so its cost does not depend on the capture's size.
class EventListing : public QObject
{
    Q_OBJECT

public:
    explicit EventListing(QObject *parent = nullptr);

    /// Starts again with no rows. The capture may be null.
    void show(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher);
    const CapturePtr &capture() const { return m_capture; }

    qint64 rowCount() const { return m_batch.rowCount; }
    /// How many of the capture's events have been matched so far.
    qint64 eventsExamined() const { return m_batch.examined; }
    /// How far the matching has got, while it has far to go.
    std::optional<double> progress() const;
    /// Keeps the rows so far, and matches no more until the next show().
    void stopMatching() { m_isStopped = true; }
    bool isStopped() const { return m_isStopped; }
    /// See Selection::rowsDropped().
    qint64 rowsDropped() const { return m_batch.dropped; }
    /// Rows carry their values of these columns.
    void setGridColumns(const QStringList &names);
    const QStringList &gridColumns() const { return m_gridColumns; }
    /// Null until it has been read; see setVisibleRows().
    const EventRow *row(qint64 index) const;

    /// Reads these rows; or if `atEnd`, as many of the last ones, whichever they come to be.
    void setVisibleRows(RowRange rows, bool atEnd);
    /// While paused, events that arrive are left for later.
    void setPaused(bool paused);

    /// The row of this event or of the next match; empty if the matching has not got that far.
    QFuture<std::optional<qint64>> findRow(qint64 event);
    /// Those that `visitor` asks for are read on the listing's thread, with whole summaries. It returns whether to go
    /// on.
    QFuture<bool> visitRows(QList<RowRange> ranges, std::function<bool(const EventRow &)> visitor);
    /// The number of the event in this row.
    QFuture<qint64> eventAt(qint64 row);
    /// The first and last event of each range.
    QFuture<QList<EventChoice::Span>> eventSpans(const QList<RowRange> &ranges);
    QFuture<Result<EventDetail>> readDetail(qint64 event);

Q_SIGNALS:
    void restarted();
    /// There are more rows, or others have been read.
    void updated();

private:
    struct Batch
    {
        qint64 rowCount = 0;
        qint64 examined = 0;
        qsizetype rollbacks = 0;
        qint64 first = 0;
        QList<EventRow> rows;
        qint64 dropped = 0;
        QStringList gridColumns;
    };
    struct Source;

    bool isOutdated() const;
    void refresh();

    CapturePtr m_capture;
    std::shared_ptr<Source> m_source;
    Batch m_batch;
    RowRange m_visible;
    bool m_atEnd = false;
    qint64 m_pausedAt = INT64_MAX; ///< The capture's event count when the pause began.
    bool m_isReading = false;
    bool m_isStopped = false;
    int m_slicesBehind = 0; ///< For how many slices in a row the matching has not caught up.
    QStringList m_gridColumns;
    QTimer m_tick;
    Worker m_worker;
};

} // namespace Tusk
