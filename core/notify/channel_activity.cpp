#include "core/notify/channel_activity.h"

#include "protocol/base/text.h"

namespace Tusk {

void RateWindow::add(qint64 unixMillis, qint64 count)
{
    const qint64 step = unixMillis / StepMillis;
    for (qint64 expired = std::max(m_lastStep + 1, step - Steps + 1); expired <= step; ++expired)
        m_counts[quint64(expired) % Steps] = 0;
    m_lastStep = std::max(m_lastStep, step);
    if (step > m_lastStep - Steps)
        m_counts[quint64(step) % Steps] += count;
}

void RateWindow::add(const RateWindow &other)
{
    for (qint64 step = other.m_lastStep; step > other.m_lastStep - Steps; --step)
        add(step * StepMillis, other.m_counts[quint64(step) % Steps]);
}

QList<ChartPoint> RateWindow::points(qint64 unixMillis) const
{
    QList<ChartPoint> points;
    const qint64 last = unixMillis / StepMillis;
    for (qint64 step = last - Steps + 1; step <= last; ++step) {
        const bool isHeld = step <= m_lastStep && step > m_lastStep - Steps;
        points.append({step * StepMillis, isHeld ? double(m_counts[quint64(step) % Steps]) * 1000 / StepMillis : 0});
    }
    return points;
}

ChannelTally::News ChannelTally::advance()
{
    constexpr size_t PreviewSize = 160;
    News news;
    std::unordered_map<std::string, ChannelActivity> channels;
    std::string name;
    quint32 lastSender = 0;
    m_cursor.advance(m_reader, QDeadlineTimer(200), [&](const Record &, const Event &event) {
        if (event.kind != EventKind::Notify)
            return;
        ChannelActivity &activity = channels[name = event.name];
        ++activity.count;
        activity.rate.add(event.time.unixMillis());
        activity.lastPayload = event.content.substr(0, PreviewSize);
        if (std::exchange(lastSender, event.id) != event.id && event.id != 0)
            news.senders.insert(event.id);
    });
    for (const auto &[channel, activity] : channels)
        news.channels.insert(toQString(channel), activity);
    news.position = m_cursor.position();
    return news;
}

std::optional<PreviousMessage> findPreviousMessage(const CapturePtr &capture, qint64 event, const QString &channel)
{
    CaptureReader reader(capture);
    const std::string name = channel.toStdString();
    bool hasPassedGap = false;
    for (qsizetype index = capture->blockOf(event); index >= 0; --index) {
        const Capture::Block block = capture->block(index);
        if (!(block.summary.tables & BlockSummary::nameBit(name)) && !(block.summary.kinds & kindMask(EventKind::Gap)))
            continue;
        std::optional<PreviousMessage> found;
        bool hasGap = false;
        reader.visit(block, [&](qint64 number, const Record &, const Event &each) {
            if (number >= event)
                return false;
            if (each.kind == EventKind::Gap) {
                hasGap = true;
            } else if (each.name == name) {
                found = {toBytes(each.content), each.time};
                hasGap = false;
            }
            return true;
        });
        hasPassedGap = hasPassedGap || hasGap;
        if (found) {
            found->isBeforeGap = hasPassedGap;
            return found;
        }
    }
    return std::nullopt;
}

} // namespace Tusk
