#pragma once

#include "core/capture/selection.h"
#include "core/filter/filter.h"

namespace Tusk {

/// Looks for one event among those that a filter lists.
struct EventSearch
{
    enum class Target { Match, Lsn, Xid, Time };

    /// The event's number. That there is none is an error too.
    Result<qint64> run(const CapturePtr &capture, const Context &context, const Progress &progress = {}) const;

    Target target = Target::Match;
    QString text; ///< For a Match, a filter; or if it is none, text to find in any value.
    QString listedBy;
    bool skipsFraming = false;
    QTimeZone zone = QTimeZone::utc();
    qint64 from = -1; ///< A Match is sought beyond this event, and then from the other end.
    bool goesBack = false;
};

} // namespace Tusk
