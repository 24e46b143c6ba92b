#pragma once

#include "protocol/client/statement_log.h"

namespace Tusk {

/// What a connection has sent and not yet had answered.
struct Connection::Request
{
    StatementRecorder log;
    bool isExtended = false;
    qsizetype preambleLeft = 0;   ///< Results of our own that the caller must not see.
    qsizetype preambleLength = 0; ///< Characters by which they shift an error's position.
};

} // namespace Tusk
