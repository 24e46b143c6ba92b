#include "protocol/client/read_pacer.h"

namespace Tusk {

ReadPacer::ReadPacer(qsizetype shortRead, Micros longestPause)
    : m_shortRead(shortRead), m_longestPause(longestPause), m_pause(longestPause)
{
    m_sincePause.start();
}

void ReadPacer::beforeRead(const CancelToken &token)
{
    if (m_lastRead == 0 || m_lastRead >= m_shortRead)
        return;
    m_lastRead = 0;
    const Micros pause = nextPause(std::exchange(m_readSincePause, 0), Micros(m_sincePause.nsecsElapsed() / 1000));
    m_sincePause.start();
    token.sleepFor(pause);
}

void ReadPacer::afterRead(qsizetype bytes)
{
    m_lastRead = bytes;
    m_readSincePause += bytes;
}

ReadPacer::Micros ReadPacer::nextPause(qint64 bytes, Micros elapsed)
{
    constexpr qint64 MostToGather = 1500 << 10; // A TCP socket on Linux is full at 2 to 4 MB.
    constexpr double ClearGain = 1.15;
    constexpr Micros ShortestPause = 100us;

    // No link says how much it holds, so each pause is an experiment: shorter ones are kept while they bring more.
    const double rate = double(bytes) / double(elapsed.count() + 1);
    const double lastRate = std::exchange(m_lastRate, rate);
    const bool wasTooLong = m_wasShortened ? rate > lastRate * ClearGain : rate * ClearGain < lastRate;
    const Micros wanted = wasTooLong || m_pause == m_longestPause ? m_pause * 2 / 3 : m_pause * 3 / 2;
    const Micros pause =
        std::clamp(std::min<Micros>(wanted, m_pause * MostToGather / bytes), ShortestPause, m_longestPause);
    m_wasShortened = pause < std::exchange(m_pause, pause);
    return pause;
}

} // namespace Tusk
