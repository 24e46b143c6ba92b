#include "core/notify/json_payload.h"
#include "core/notify/sending.h"
#include "core/queue/queue_table.h"
#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

constexpr auto QueueTableDefinition = R"(CREATE TABLE IF NOT EXISTS %1 (
    id uuid PRIMARY KEY DEFAULT %2,
    channel text NOT NULL,
    data json,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
))";

constexpr auto QueueFunctionDefinition = R"(CREATE OR REPLACE FUNCTION %1() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    payload text := row_to_json(NEW);
BEGIN
    IF octet_length(payload) > %3 THEN -- Too big for NOTIFY: the listener reads the row from the table.
        payload := json_build_object(%2'channel', NEW.channel, 'created_at', NEW.created_at, 'reference', true);
    END IF;
    PERFORM pg_notify(NEW.channel::text, payload);
    RETURN NULL;
END $$)";

QString newUuidSql(const Connection &connection)
{
    return connection.serverVersion() >= 130000
               ? "gen_random_uuid()"
               : "md5(random()::text || clock_timestamp()::text || pg_backend_pid())::uuid";
}

} // namespace

Result<ChangePlan> planQueueInit(Connection &connection, const QString &table, const Context &context)
{
    TUSK_CHECK(checkPrimary(connection, context));
    TUSK_TRY(queue, QueueTable::describe(connection, table, context));
    const QString name = queue.quotedName();
    ChangePlan plan{.title = tr("Set up the queue table %1").arg(queue.label())};
    if (!queue.schemaExists)
        plan.statements.append("CREATE SCHEMA IF NOT EXISTS " + quoteIdentifier(queue.schema));
    if (queue.exists)
        TUSK_CHECK(queue.checkColumns());
    else
        plan.statements.append(QString(QueueTableDefinition).arg(name, newUuidSql(connection)));

    if (!queue.notifies) {
        const bool hasId = !queue.exists || queue.hasId();
        const QString function =
            quoteQualified(queue.schema, hasId ? "tuskscope_queue_notify" : "tuskscope_queue_notify_without_id");
        plan.statements.append(QString(QueueFunctionDefinition)
                                   .arg(function, hasId ? "'id', NEW.id, " : "", QString::number(LongestPayload)));
        plan.statements.append(
            QString("CREATE TRIGGER tuskscope_queue_notify AFTER INSERT ON %1\n    FOR EACH ROW EXECUTE PROCEDURE %2()")
                .arg(name, function));
    }
    if (!queue.hasIndex) {
        const bool sparesWriters = queue.exists && !queue.isPartitioned;
        plan.mode = sparesWriters ? ChangePlan::Mode::OneByOne : ChangePlan::Mode::Transaction;
        // The build waits for older transactions, and would leave an invalid index behind if it gave up.
        if (sparesWriters)
            plan.statements.append("RESET lock_timeout");
        plan.statements.append(
            QString("CREATE INDEX %1ON %2 (channel, created_at)").arg(sparesWriters ? "CONCURRENTLY " : "", name));
    }
    if (plan.statements.isEmpty())
        plan.notes.append(tr("%1 has all that a queue needs, so nothing changes.").arg(queue.label()));
    else if (queue.notifies)
        plan.notes.append(tr("The table's own trigger already notifies, and is left as it is."));
    return plan;
}

Result<ChangePlan> planPublish(Connection &connection, const QString &table, const QString &channel,
                               const QString &json, const Context &context)
{
    TUSK_CHECK(checkChannel(channel));
    TUSK_CHECK(checkJson(json));
    TUSK_CHECK(checkPrimary(connection, context));
    TUSK_TRY(queue, QueueTable::open(connection, table, context));

    QStringList columns = {"channel", "data"};
    QStringList values = {quoteLiteral(channel), quoteLiteral(json)};
    for (const char *name : {"id", "created_at", "updated_at"}) {
        const QueueTable::Column column = queue.columns.value(name);
        if (!column.hasDefault && (column.type == "uuid" || column.type.startsWith("timestamp"))) {
            columns.append(name);
            values.append(column.type == "uuid" ? newUuidSql(connection) : "now()");
        }
    }
    ChangePlan plan{.title = tr("Publish on %1").arg(channel), .mode = ChangePlan::Mode::Plain};
    plan.statements.append(
        QString("INSERT INTO %1 (%2) VALUES (%3)").arg(queue.quotedName(), columns.join(", "), values.join(", ")));
    if (!queue.notifies)
        plan.notes.append(tr("No trigger of %1 notifies, so no listener will hear of it.").arg(queue.label()));
    return plan;
}

} // namespace Tusk
