#include "core/doctor/rules/rules.h"

#include "core/notify/sending.h"

namespace Tusk::Doctor {
namespace {

/// Keeps short payloads as they are, so that listeners go on working, and sends just the key in place of a long one.
Fix sendKeyWhenLong(const Notifier &notifier, const Schema::Table &table)
{
    const bool usesOnlyOld =
        !notifier.payload.contains("new", Qt::CaseInsensitive) && notifier.payload.contains("old", Qt::CaseInsensitive);
    QStringList fields{"'table', TG_TABLE_NAME"};
    for (const QString &column :
         table.keys.value(0).columns) // Through JSON, since other tables may share the function.
        fields.append(QString("%1, to_jsonb(%2) -> %1").arg(quoteLiteral(column), usesOnlyOld ? "OLD" : "NEW"));
    const QString call =
        QString("pg_notify(%1, CASE WHEN octet_length(%2) <= %3 THEN %2 ELSE json_build_object(%4)::text END)")
            .arg(notifier.call.channel, notifier.call.payload, QString::number(LongestPayload), fields.join(", "));
    return {.title = tr("Send only the row's key when the payload is too long"),
            .steps = {replaceCall(notifier, call)},
            .note = tr(
                "Listeners must then fetch such a row themselves. Sending only the key every time is simpler still.")};
}

} // namespace

Findings notifyPayloadRule(const Facts &facts)
{
    Findings findings;
    for (const Notifier &notifier : facts.notifiers) {
        if (notifier.oversizedBytes == 0)
            continue;
        const Schema::Table &table = *facts.publisher.schema.table(notifier.table);
        const QString row =
            notifier.oversizedKey.isEmpty()
                ? tr("one row")
                : tr("the row with %1").arg(describeValues(table.keys.first().columns, notifier.oversizedKey));
        Finding finding{
            .id = "notify-payload-too-long",
            .severity = notifier.checksLength ? Severity::Info
                        : notifier.isEstimate ? Severity::Warning
                                              : Severity::Error,
            .object = notifier.function,
            .summary = tr("Writes to large rows of %1 fail with \"payload string too long\", because trigger function "
                          "%2 passes too much of the row to pg_notify.")
                           .arg(table.label(), notifier.function),
            .evidence = {tr("Trigger %1 sends: %2").arg(notifier.trigger, notifier.payload.simplified().left(300)),
                         (notifier.isEstimate ? tr("As JSON, %1 has %2 bytes, and a payload may have %3.")
                                              : tr("For %1 that is %2 bytes, and a payload may have %3."))
                             .arg(row, QString::number(notifier.oversizedBytes), QString::number(LongestPayload))},
            .fixes = {sendKeyWhenLong(notifier, table)},
            .isConfirmed = !notifier.isEstimate && !notifier.checksLength,
            .table = table.sqlName()};
        if (notifier.checksLength)
            finding.evidence.append(
                tr("The function tests a length or catches errors, so it may deal with this itself."));
        findings.append(finding);
    }
    return findings;
}

} // namespace Tusk::Doctor
