#include "core/doctor/notifiers.h"

#include "core/notify/sending.h"
#include "core/schema/typed_name.h"
#include "protocol/base/quoting.h"

#include <QRegularExpression>

namespace Tusk::Doctor {
namespace {

constexpr auto NotifiersSql =
    R"(WITH f AS (SELECT p.oid, nspname, proname, prosrc, pg_get_functiondef(p.oid) AS definition
  FROM pg_proc AS p JOIN pg_namespace AS n ON n.oid = pronamespace JOIN pg_language AS l ON l.oid = prolang
  WHERE p.oid >= 16384 AND lanname IN ('plpgsql', 'sql') AND prosrc ~* 'notify' OFFSET 0)
SELECT f.*, tgname, tgrelid, encode(tgargs, 'hex') AS arguments
FROM f LEFT JOIN pg_trigger ON tgfoid = f.oid AND tgenabled <> 'D' ORDER BY nspname, proname, tgrelid)";

QString channelOf(const Notifier &notifier, const Schema::Table *table)
{
    const auto trigger =
        table ? std::optional(TriggerCall{table->schema, table->name, notifier.triggerArguments}) : std::nullopt;
    return evaluateChannel(notifier.channel, trigger).value_or(QString());
}

/// Gives the payload's expression what a trigger has: NEW, OLD and the TG_ variables.
QString oversizedRowQuery(const Notifier &notifier, const Schema::Table &table, const QString &payload)
{
    static const QRegularExpression old(R"(\bold\b)", QRegularExpression::CaseInsensitiveOption);
    const SqlValues arguments(notifier.triggerArguments.begin(), notifier.triggerArguments.end());
    QString key;
    for (const QString &column : table.keys.value(0).columns)
        key += ", new." + quoteIdentifier(column);
    return QString(R"(SELECT payload.bytes%1 FROM %2 AS new%3,
  (SELECT 'UPDATE'::text AS tg_op, %4::name AS tg_table_name, %4::name AS tg_relname, %5::name AS tg_table_schema,
    %6::name AS tg_name, 'AFTER'::text AS tg_when, 'ROW'::text AS tg_level, %7::oid AS tg_relid,
    array_prepend(NULL, %8::text[]) AS tg_argv) AS trigger_data,
  LATERAL (SELECT octet_length((%9
  )::text) AS bytes) AS payload WHERE payload.bytes > )")
               .arg(key, table.source(), payload.contains(old) ? ", LATERAL (SELECT new.*) AS old" : "",
                    quoteLiteral(table.name), quoteLiteral(table.schema), quoteLiteral(notifier.trigger),
                    QString::number(table.oid), arrayLiteral(arguments), payload)
               .replace(QRegularExpression(R"(\b(tg_argv)\[)", QRegularExpression::CaseInsensitiveOption), "\\1[2 + ") +
           QString("%1 LIMIT 1").arg(LongestPayload);
}

/// Whether the payload takes in anything that can be long.
bool mayBeLong(const QString &payload, const Schema::Table &table)
{
    static const QRegularExpression field(R"(^\(*(?:new|old)\.(\w+)(?:::text)?\)*$)",
                                          QRegularExpression::CaseInsensitiveOption);
    static const QStringList shortTypes = {"smallint", "integer", "bigint", "uuid"};
    const Schema::Column *column = table.column(foldedName(field.match(payload).captured(1)));
    return !payload.isEmpty() && literalText(payload).isEmpty() && !(column && shortTypes.contains(column->type));
}

Status sample(Connection &connection, const Schema::Table &table, Notifier &notifier, const Context &context)
{
    static const QRegularExpression wholeRow(R"((row_to_json|to_jsonb?)\s*\(\s*(new|old)\s*\)(?!\s*-))",
                                             QRegularExpression::CaseInsensitiveOption);
    Result<QList<Row>> rows =
        isPlainExpression(notifier.payload)
            ? inspect(connection, oversizedRowQuery(notifier, table, notifier.payload), context)
            : fail(Error::Kind::Refused, tr("It is built with more than built-in functions, which is not run."));
    const bool isUnknown = !rows && (rows.error().kind == Error::Kind::Refused || rows.error().sqlState() == "42703");
    if (isUnknown && notifier.definition.contains(wholeRow)) {
        const Error reason = rows.error();
        notifier.isEstimate = true;
        rows = inspect(connection, oversizedRowQuery(notifier, table, "row_to_json(new)"), context);
        if (rows && rows->isEmpty())
            return fail(reason);
    }
    TUSK_CHECK(rows);
    for (const Row &row : *rows) {
        notifier.oversizedBytes = row.integer("bytes").value_or(0);
        notifier.oversizedKey = valuesOf(row, 1, table.keys.value(0).columns.size());
    }
    return {};
}

} // namespace

Result<QList<Notifier>> readNotifiers(Connection &connection, const Schema &schema, const Context &context)
{
    static const QRegularExpression guard(R"(\bif\b[^;]*length\s*\(|\bexception\s+when\b)",
                                          QRegularExpression::CaseInsensitiveOption);
    TUSK_TRY(rows, inspect(connection, NotifiersSql, context));
    QList<Notifier> notifiers;
    QHash<QString, QList<Notifier>> byFunction;
    for (const Row &row : rows) {
        const QString body = row.text("prosrc");
        if (!byFunction.contains(row.text("oid"))) {
            QList<Notifier> &calls = byFunction[row.text("oid")];
            for (const NotifyCall &call : notifyCalls(body))
                calls.append({.function = row.text("nspname") + '.' + row.text("proname"),
                              .definition = row.text("definition"),
                              .call = call,
                              .channel = inlineVariables(call.channel, body, call),
                              .payload = inlineVariables(call.payload, body, call),
                              .checksLength = body.contains(guard)});
        }
        for (Notifier notifier : byFunction.value(row.text("oid"))) {
            notifier.trigger = row.text("tgname");
            notifier.table = row.text("tgrelid").toUInt();
            notifier.triggerArguments = TriggerCall::argumentsFrom(row.text("arguments"));
            notifier.hasFixedChannel = !literalText(notifier.channel).isEmpty();
            notifier.channel = channelOf(notifier, schema.table(notifier.table));
            notifiers.append(notifier);
        }
    }
    return notifiers;
}

QList<NotChecked> samplePayloads(Connection &connection, const Schema &schema, QList<Notifier> &notifiers,
                                 const Context &context)
{
    QMap<QString, QStringList> tablesByReason;
    qsizetype left = notifiers.size();
    for (Notifier &notifier : notifiers) {
        // One large table must not take all the time.
        const auto share = 1ms * std::max<qint64>(context.deadline.remainingTime() / left--, 300);
        const Schema::Table *table = schema.table(notifier.table);
        if (!table || !mayBeLong(notifier.payload, *table))
            continue;
        if (const Status sampled = sample(connection, *table, notifier, context.within(share)); !sampled)
            tablesByReason[sampled.error().kind == Error::Kind::TimedOut
                               ? tr("The time limit ended the search, with none found too long so far.")
                               : sampled.error().message]
                .append(table->label());
    }
    QList<NotChecked> skipped;
    for (const auto &[reason, tables] : tablesByReason.asKeyValueRange())
        skipped.append({"notify-payload-too-long", tr("The payloads of %1: %2").arg(nameList(tables), reason)});
    return skipped;
}

} // namespace Tusk::Doctor
