#pragma once

#include "core/capture/capture_cursor.h"
#include "core/monitor/series.h"

#include <array>

// What the Notifications view works out from a capture. All of it runs on a worker, and reads each event once.
namespace Tusk {

/// Counts for each of the last steps of time.
class RateWindow
{
public:
    static constexpr int Steps = 30;
    static constexpr qint64 StepMillis = 2000;

    void add(qint64 unixMillis, qint64 count = 1);
    void add(const RateWindow &other);
    /// Messages a second, for each step up to the one that holds `unixMillis`.
    QList<ChartPoint> points(qint64 unixMillis) const;

private:
    std::array<qint64, Steps> m_counts{};
    qint64 m_lastStep = 0;
};

struct ChannelActivity
{
    qint64 count = 0;
    RateWindow rate;
    std::string lastPayload; ///< Its start.
};

class ChannelTally
{
public:
    struct News
    {
        QHash<QString, ChannelActivity> channels; ///< The new messages alone.
        QSet<quint32> senders;
        qint64 position = 0;
    };

    explicit ChannelTally(CapturePtr capture) : m_reader(std::move(capture)) {}
    News advance();

private:
    CaptureReader m_reader;
    CaptureCursor m_cursor;
};

/// One numeric field of a channel's payloads, over time.
class FieldTrace
{
public:
    /// The path is a JsonField's.
    FieldTrace(CapturePtr capture, const QString &channel, const QStringList &path);

    /// Reads on. A long trace is thinned, keeping its least and greatest values.
    void advance();
    const QList<ChartPoint> &points() const { return m_points; }
    qint64 position() const { return m_cursor.position(); }

private:
    CaptureReader m_reader;
    CaptureCursor m_cursor;
    std::string m_channel;
    std::string m_pointer;
    QList<ChartPoint> m_points;
};

struct PreviousMessage
{
    QByteArray payload;
    Timestamp time;
    bool isBeforeGap = false; ///< Others may have come between it and the event.
};

/// The last message before this event on the same channel.
std::optional<PreviousMessage> findPreviousMessage(const CapturePtr &capture, qint64 event, const QString &channel);

} // namespace Tusk
