#pragma once

#include "protocol/base/result.h"
#include "protocol/base/timestamp.h"

#include <QTimeZone>

namespace Tusk {

/// A typed date or time, as the first and last microsecond that it names. They differ only for a bare date.
struct Moment
{
    Timestamp first;
    Timestamp last;
};

/// Takes "2027-01-02", "2 Jan 2027", "25/12/2027", "today" or "yesterday", each with an optional "14:05[:11.2] [pm]"
/// and "Z", "UTC" or "+02:00"; also "now" and "5 min ago". With no offset it is read in `zone`.
/// What could mean two moments, such as 01/02/2027, is refused.
Result<Moment> parseMoment(const QString &text, const QTimeZone &zone = QTimeZone::systemTimeZone());

} // namespace Tusk
