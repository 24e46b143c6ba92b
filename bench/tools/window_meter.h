#pragma once

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>

#include <print>
#include <sys/resource.h>

// What the programs that time the window share.
namespace Tusk::Bench {

/// Measures the longest time for which the GUI thread took no event, for as long as it lives.
class StallMeter
{
public:
    StallMeter()
    {
        m_beat.setTimerType(Qt::PreciseTimer);
        m_beat.callOnTimeout([this] {
            m_longest = std::max(m_longest, m_sinceBeat.nsecsElapsed());
            m_sinceBeat.start();
        });
        m_beat.start(2);
        m_sinceBeat.start();
    }

    double longestMillis() const { return double(m_longest) / 1e6; }

private:
    QTimer m_beat;
    QElapsedTimer m_sinceBeat;
    qint64 m_longest = 0;
};

template <typename Condition>
void runUntil(Condition holds)
{
    while (!holds())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

inline void runFor(std::chrono::milliseconds time)
{
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
}

inline long peakMegabytes()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

inline void printSpread(const char *what, QList<double> millis)
{
    std::ranges::sort(millis);
    std::println("- {}: median {:.1f} ms, worst {:.1f} ms of {}", what, millis.at(millis.size() / 2), millis.last(),
                 millis.size());
}

} // namespace Tusk::Bench
