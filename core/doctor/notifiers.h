#pragma once

#include "core/doctor/finding.h"
#include "core/notify/notify_source.h"
#include "core/schema/schema.h"

namespace Tusk::Doctor {

/// One place in a function that notifies, as one trigger or no trigger calls it.
struct Notifier
{
    QString function; ///< "public.announce".
    QString definition;
    NotifyCall call;
    QString channel;              ///< Empty if it is only known when it runs.
    QString payload;              ///< The call's, with variables inlined.
    bool hasFixedChannel = false; ///< The same for every trigger.
    bool checksLength = false;
    QString trigger;
    quint32 table = 0;
    QStringList triggerArguments;

    // Of a row whose payload would be too long, if sampling found one.
    qint64 oversizedBytes = 0;
    SqlValues oversizedKey;  ///< Of the table's first key.
    bool isEstimate = false; ///< The payload could not be worked out, so the row as JSON stood in for it.
};

Result<QList<Notifier>> readNotifiers(Connection &connection, const Schema &schema, const Context &context);
/// Looks in each triggering table for a row whose payload is too long, as far as the context's time allows.
QList<NotChecked> samplePayloads(Connection &connection, const Schema &schema, QList<Notifier> &notifiers,
                                 const Context &context);

} // namespace Tusk::Doctor
