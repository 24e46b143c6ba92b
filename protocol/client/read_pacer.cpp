#include "protocol/client/read_pacer.h"

namespace Tusk {

void ReadPacer::beforeRead(const CancelToken &token)
{
    // The sender stops when its socket is full, at 2 to 4 MB on Linux; so a faster one gets shorter pauses.
    constexpr qint64 BytesToGather = 1500 << 10;
    if (m_lastRead == 0 || m_lastRead >= m_shortRead)
        return;
    m_pause = std::clamp<std::chrono::microseconds>(m_pause * BytesToGather / std::exchange(m_readSincePause, 0), 500us,
                                                    std::min(2 * m_pause, m_longestPause));
    m_lastRead = 0;
    token.sleepFor(m_pause);
}

void ReadPacer::afterRead(qsizetype bytes)
{
    m_lastRead = bytes;
    m_readSincePause += bytes;
}

} // namespace Tusk
