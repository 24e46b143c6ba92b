#include "core/notify/table_trigger.h"

#include "core/notify/sending.h"
#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

constexpr auto TableTriggerBody = R"(
DECLARE
    changed record;
    payload text;
BEGIN
    IF TG_OP = 'DELETE' THEN changed := OLD; ELSE changed := NEW; END IF;
%1    PERFORM pg_notify(TG_ARGV[0], payload);
    RETURN NULL;
END )";

QString payloadStatements(const TableTrigger &trigger)
{
    QStringList key;
    for (const QString &column : trigger.table.keyColumns)
        key.append(quoteLiteral(column) + ", changed." + quoteIdentifier(column));
    QStringList choices; // From the fullest to one that always fits.
    if (trigger.sendsRow)
        choices.append(",\n        'row', row_to_json(changed)");
    if (!key.isEmpty())
        choices.append(",\n        'key', json_build_object(" + key.join(", ") + ')');
    choices.append(QString());

    QString sql;
    for (const QString &choice : choices) {
        QString assignment =
            "    payload := json_build_object('schema', TG_TABLE_SCHEMA, 'table', TG_TABLE_NAME, 'op', TG_OP" + choice +
            ");\n";
        sql += sql.isEmpty() ? assignment
                             : QString("    IF octet_length(payload) > %1 THEN\n    %2    END IF;\n")
                                   .arg(QString::number(LongestPayload), assignment.replace(",\n", ",\n    "));
    }
    return sql;
}

} // namespace

Result<ChangePlan> planTableTrigger(const TableTrigger &trigger)
{
    TUSK_CHECK(checkChannel(trigger.channel));
    if (trigger.operations.isEmpty())
        return fail(Error::Kind::Input, tr("Choose at least one of insert, update and delete."));

    const CatalogTable &table = trigger.table;
    const QString body = QString(TableTriggerBody).arg(payloadStatements(trigger));
    QString tag = "$$";
    while (body.contains(tag))
        tag.insert(1, 'x');
    const QString ownName = "notify_" + table.name;
    const QString name = checkObjectName(ownName) ? ownName : "notify_" + QString::number(table.oid);
    const QString function = quoteQualified(table.schema, name);

    ChangePlan plan{.title = tr("Make %1 notify").arg(table.label())};
    plan.statements = {
        QString("CREATE FUNCTION %1() RETURNS trigger LANGUAGE plpgsql AS %2%3%2").arg(function, tag, body),
        QString("CREATE TRIGGER %1 AFTER %2 ON %3\n    FOR EACH ROW EXECUTE PROCEDURE %4(%5)")
            .arg(quoteIdentifier(name), trigger.operations.join(" OR "), quoteQualified(table.schema, table.name),
                 function, quoteLiteral(trigger.channel))};
    plan.notes = {tr("Anyone who can connect to this database can listen, whatever their rights on the table."),
                  tr("Transactions that notify commit one at a time, and cannot be prepared.")};
    if (!trigger.sendsRow && table.keyColumns.isEmpty())
        plan.notes.prepend(tr("The table has no key, so a payload will not say which row changed."));
    return plan;
}

} // namespace Tusk
