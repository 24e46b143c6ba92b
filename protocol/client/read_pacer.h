#pragma once

#include "protocol/base/context.h"

namespace Tusk {

/// A client that reads each packet at once makes the server wake it for each, which costs the server up to half its
/// speed. So after a short read we let bytes gather. A distant link under load has no short reads, and is never slowed.
class ReadPacer
{
public:
    ReadPacer(qsizetype shortRead, std::chrono::microseconds longestPause)
        : m_shortRead(shortRead), m_longestPause(longestPause), m_pause(longestPause)
    {}

    void beforeRead(const CancelToken &token);
    void afterRead(qsizetype bytes);

private:
    qsizetype m_shortRead;
    std::chrono::microseconds m_longestPause;
    std::chrono::microseconds m_pause;
    qsizetype m_lastRead = 0;
    qsizetype m_readSincePause = 0;
};

} // namespace Tusk
