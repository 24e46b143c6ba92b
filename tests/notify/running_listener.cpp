#include "tests/notify/running_listener.h"

#include "protocol/base/text.h"

namespace Tusk::Testing {

RunningListener::RunningListener(std::function<Status(StreamSink &, const Context &)> run)
    : m_result(m_worker.run([this, run = std::move(run)] { return run(*this, {m_worker.token()}); }))
{
    if (!QTest::qWaitFor([this] { return readyCount > 0 || m_result.isFinished(); }, 60'000) || readyCount == 0)
        must(stop());
}

RunningListener::~RunningListener()
{
    std::ignore = stop();
}

Status RunningListener::stop()
{
    isStuck = false;
    m_worker.token().cancel();
    return m_result.result();
}

QList<RunningListener::Heard> RunningListener::heard() const
{
    const std::lock_guard lock(m_mutex);
    return m_heard;
}

QStringList RunningListener::payloads() const
{
    QStringList texts;
    for (const Heard &each : heard()) {
        if (!each.isGap)
            texts.append(each.text);
    }
    return texts;
}

QList<RunningListener::Heard> RunningListener::gaps() const
{
    QList<Heard> all = heard();
    all.removeIf([](const Heard &each) { return !each.isGap; });
    return all;
}

Status RunningListener::add(const Record &, Events events)
{
    while (isStuck)
        QThread::msleep(10);
    const Event &event = events.front();
    const std::lock_guard lock(m_mutex);
    m_heard.append({event.kind == EventKind::Gap, event.recovered, toQString(event.name), toQString(event.content),
                    event.since, event.time});
    return {};
}

void RunningListener::stateChanged(StreamState state, const QString &)
{
    readyCount += state == StreamState::Streaming;
    lossCount += state == StreamState::Reconnecting;
}

} // namespace Tusk::Testing
