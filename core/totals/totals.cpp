#include "core/totals/totals.h"

#include "core/text/units.h"

namespace Tusk {

QString describeTotals(const Totals &totals)
{
    const QString counts =
        tr("%1, of which %2, in %3")
            .arg(formatCount(totals.events, tr("event"), tr("events")),
                 formatCount(totals.changes, tr("change"), tr("changes")), formatBytes(double(totals.bytes)));
    const qint64 micros = totals.time.high.micros - totals.time.low.micros;
    return micros > 0 ? tr("%1 over %2").arg(counts, formatSeconds(double(micros) / 1e6)) : counts;
}

Totals::Figure countFigure(qint64 count)
{
    return {formatCount(count), double(count)};
}

Totals::Figure bytesFigure(qint64 bytes)
{
    return {formatBytes(double(bytes)), double(bytes)};
}

} // namespace Tusk
