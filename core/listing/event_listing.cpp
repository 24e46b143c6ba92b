#include "core/listing/event_listing.h"

namespace Tusk {

constexpr auto TickInterval = 40ms;
/// Matching yields this often, so that first matches show at once and scrolling is served in between.
constexpr auto MatchingSlice = 25ms;
constexpr qint64 SpareRows = 100;
constexpr size_t ShownSummary = 400;

/// What the listing's thread works on.
struct EventListing::Source
{
    Source(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher)
        : selection(capture, matcher), reader(capture)
    {}

    void visit(RowRange range, size_t limit, const std::function<bool(const EventRow &)> &visitor)
    {
        selection.visitRows(
            range.first, range.end - range.first, [&](qint64 number, const Record &record, const Event &event) {
                return visitor(EventRow::from(reader.capture(), number, record, event, limit, gridColumns));
            });
    }

    qint64 eventAt(qint64 row)
    {
        qint64 event = -1;
        visit({row, row + 1}, 0, [&event](const EventRow &found) { return (event = found.number) < 0; });
        return event;
    }

    Batch read(RowRange visible, bool atEnd, bool extends, const QStringList &grid)
    {
        gridColumns.clear();
        for (const QString &name : grid)
            gridColumns.push_back(name.toStdString());
        const qsizetype rollbacks = reader.capture().rollbackCount();
        if (extends)
            selection.extend(QDeadlineTimer(MatchingSlice));
        const qint64 rows = selection.rowCount();
        const RowRange wanted = atEnd ? RowRange{rows - (visible.end - visible.first), rows}
                                      : RowRange{visible.first - SpareRows, visible.end + SpareRows};
        Batch batch{rows, selection.eventsExamined(), rollbacks, std::clamp<qint64>(wanted.first, 0, rows)};
        visit({batch.first, wanted.end}, ShownSummary, [&](const EventRow &row) {
            batch.rows.append(row);
            return true;
        });
        batch.dropped = selection.rowsDropped();
        batch.gridColumns = grid;
        return batch;
    }

    Selection selection;
    CaptureReader reader;
    std::vector<std::string> gridColumns;
};

EventListing::EventListing(QObject *parent) : QObject(parent)
{
    m_tick.setInterval(TickInterval);
    connect(&m_tick, &QTimer::timeout, this, &EventListing::refresh);
}

void EventListing::show(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher)
{
    if (capture != m_capture)
        m_pausedAt = INT64_MAX;
    m_capture = capture;
    // The last hold on a capture may delete gigabytes, which must not happen on this thread.
    m_worker.post([old = std::exchange(m_source, capture ? std::make_shared<Source>(capture, matcher) : nullptr)] {});
    m_batch = {};
    m_isStopped = false;
    m_slicesBehind = 0;
    capture ? m_tick.start() : m_tick.stop();
    Q_EMIT restarted();
    refresh();
}

std::optional<double> EventListing::progress() const
{
    constexpr int NoticeableSlices = 5;
    if (m_isStopped || m_slicesBehind < NoticeableSlices)
        return std::nullopt;
    return double(m_batch.examined) / double(m_capture->eventCount());
}

void EventListing::setGridColumns(const QStringList &names)
{
    m_gridColumns = names;
    m_batch.rows.clear();
    refresh();
}

const EventRow *EventListing::row(qint64 index) const
{
    index -= m_batch.first;
    return index >= 0 && index < m_batch.rows.size() ? &m_batch.rows.at(index) : nullptr;
}

void EventListing::setVisibleRows(RowRange rows, bool atEnd)
{
    m_visible = rows;
    m_atEnd = atEnd;
    if (!atEnd)
        refresh();
}

void EventListing::setPaused(bool paused)
{
    m_pausedAt = paused && m_capture ? m_capture->eventCount() : INT64_MAX;
}

bool EventListing::isOutdated() const
{
    const qint64 end = m_atEnd ? rowCount() : std::min(m_visible.end, rowCount());
    const qint64 first = m_atEnd ? std::max<qint64>(end - (m_visible.end - m_visible.first), 0) : m_visible.first;
    return (first < end && (!row(first) || !row(end - 1))) || m_batch.rollbacks != m_capture->rollbackCount();
}

void EventListing::refresh()
{
    if (!m_source || m_isReading)
        return;
    const qint64 available = m_isStopped ? 0 : std::min(m_capture->eventCount(), m_pausedAt);
    const bool extends = m_batch.examined < available;
    if (!extends && !isOutdated())
        return;
    m_isReading = true;
    const auto read = [source = m_source, visible = m_visible, atEnd = m_atEnd, extends, grid = m_gridColumns] {
        return source->read(visible, atEnd, extends, grid);
    };
    whenDone(m_worker.run(read), this, [this, source = std::weak_ptr(m_source), available](Batch batch) {
        m_isReading = false;
        const bool isCurrent = m_source && source.lock() == m_source;
        if (isCurrent) {
            m_batch = std::move(batch);
            m_slicesBehind = m_batch.examined < available ? m_slicesBehind + 1 : 0;
            if (m_batch.gridColumns != m_gridColumns)
                m_batch.rows.clear();
            Q_EMIT updated();
        }
        if (!isCurrent || m_batch.examined < available || (!m_atEnd && isOutdated()))
            refresh();
    });
}

QFuture<std::optional<qint64>> EventListing::findRow(qint64 event)
{
    return m_worker.run([source = m_source, event]() -> std::optional<qint64> {
        return source && event < source->selection.eventsExamined() ? std::optional(source->selection.rowFrom(event))
                                                                    : std::nullopt;
    });
}

QFuture<bool> EventListing::visitRows(QList<RowRange> ranges, std::function<bool(const EventRow &)> visitor)
{
    return m_worker.run([source = m_source, ranges = std::move(ranges), visitor = std::move(visitor)] {
        bool goesOn = source != nullptr;
        for (qsizetype index = 0; goesOn && index < ranges.size(); ++index)
            source->visit(ranges[index], SIZE_MAX / 2, [&](const EventRow &row) { return goesOn = visitor(row); });
        return goesOn;
    });
}

QFuture<qint64> EventListing::eventAt(qint64 row)
{
    return m_worker.run([source = m_source, row] { return source ? source->eventAt(row) : -1; });
}

QFuture<QList<EventChoice::Span>> EventListing::eventSpans(const QList<RowRange> &ranges)
{
    return m_worker.run([source = m_source, ranges] {
        QList<EventChoice::Span> spans;
        for (const RowRange &range : source ? ranges : QList<RowRange>())
            spans.append({source->eventAt(range.first), source->eventAt(range.end - 1)});
        return spans;
    });
}

QFuture<Result<EventDetail>> EventListing::readDetail(qint64 event)
{
    return m_worker.run([source = m_source, event]() -> Result<EventDetail> {
        if (!source)
            return fail(Error::Kind::Cancelled, tr("The capture was closed."));
        return EventDetail::read(source->reader, event);
    });
}

} // namespace Tusk
