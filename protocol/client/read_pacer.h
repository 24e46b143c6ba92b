#pragma once

#include "protocol/base/context.h"

#include <QElapsedTimer>

namespace Tusk {

/// A client that reads each packet at once makes the server wake it for each, which costs the server up to half its
/// speed. So after a short read we let bytes gather, but no longer than the link can hold them: a Unix socket is full
/// within a millisecond, and its sender then stands still.
class ReadPacer
{
public:
    using Micros = std::chrono::microseconds;

    ReadPacer(qsizetype shortRead, Micros longestPause);

    void beforeRead(const CancelToken &token);
    void afterRead(qsizetype bytes);
    /// The next pause, given how much has come in how long since the last one began.
    Micros nextPause(qint64 bytes, Micros elapsed);

private:
    qsizetype m_shortRead;
    Micros m_longestPause;
    Micros m_pause;
    bool m_wasShortened = false;
    double m_lastRate = 0;
    qsizetype m_lastRead = 0;
    qsizetype m_readSincePause = 0;
    QElapsedTimer m_sincePause;
};

} // namespace Tusk
