#include "core/doctor/examination.h"
#include "core/stream/stream_queries.h"
#include "protocol/base/quoting.h"

namespace Tusk::Doctor {
namespace {

constexpr auto CannotReadSql = R"(SELECT c.oid, NOT has_schema_privilege(%1, relnamespace, 'USAGE') AS lacks_schema
FROM pg_class AS c WHERE c.oid = ANY (%2::oid[]) AND EXISTS (SELECT FROM pg_roles WHERE rolname = %1)
  AND NOT (has_schema_privilege(%1, relnamespace, 'USAGE') AND (has_table_privilege(%1, c.oid, 'SELECT')
    OR has_any_column_privilege(%1, c.oid, 'SELECT') AND %3)))";

// From PostgreSQL 16 the worker acts as each table's owner, unless the subscription runs as its own.
constexpr auto CannotWriteSql = R"(SELECT * FROM (SELECT c.oid, actor.rolname AS actor, %3 AS may_switch,
  (SELECT string_agg(p, ', ') FROM unnest(%4::text[] || CASE WHEN c.oid = ANY (%5::oid[]) THEN '{TRUNCATE}'::text[] END)
   AS p WHERE NOT has_table_privilege(actor.oid, c.oid, p)) AS lacking,
  relrowsecurity AND NOT actor.rolsuper AND NOT actor.rolbypassrls
    AND (relforcerowsecurity OR NOT pg_has_role(actor.oid, relowner, 'USAGE')) AS is_filtered
  FROM pg_subscription_rel JOIN pg_class AS c ON c.oid = srrelid JOIN pg_roles AS actor ON actor.rolname = %2
  WHERE srsubid = %1) AS rights WHERE NOT may_switch OR lacking IS NOT NULL OR is_filtered)";

Result<QList<MissingRight>> readingRights(Connection &publisher, const Schema &schema, const QString &role,
                                          const QList<SentTable> &tables, const Context &context)
{
    SqlValues oids;
    SqlValues listed;
    for (const SentTable &sent : tables)
        (sent.hasColumnList ? listed : oids).append(QString::number(sent.table->oid));
    TUSK_TRY(rows, inspect(publisher,
                           QString(CannotReadSql)
                               .arg(quoteLiteral(role), arrayLiteral(oids + listed),
                                    QString("c.oid = ANY (%1::oid[])").arg(arrayLiteral(listed))),
                           context));
    QList<MissingRight> missing;
    for (const Row &row : rows) {
        const Schema::Table &table = *schema.table(row.text("oid").toUInt());
        const bool lacksSchema = row.isTrue("lacks_schema");
        const QString usage =
            QString("GRANT USAGE ON SCHEMA %1 TO %2;\n").arg(quoteIdentifier(table.schema), quoteIdentifier(role));
        missing.append({table.sqlName(), role, lacksSchema ? tr("USAGE on schema %1").arg(table.schema) : "SELECT",
                        (lacksSchema ? usage : QString()) +
                            QString("GRANT SELECT ON %1 TO %2;").arg(table.sqlName(), quoteIdentifier(role))});
    }
    return missing;
}

/// Most publications send truncations and few tables get one, so only a pending one calls for the right.
SqlValues truncatedTables(const Facts &facts, const Subscription &subscription)
{
    SqlValues oids;
    const Backlog *backlog = facts.backlogOf(subscription.slotName);
    if (!backlog)
        return oids;
    for (const PendingChange &change : backlog->changes) {
        const Schema::Table *table =
            change.kind == EventKind::Truncate ? facts.subscriber->schema.table(change.table()) : nullptr;
        if (table)
            oids.append(QString::number(table->oid));
    }
    return oids;
}

Result<QList<MissingRight>> writingRights(Connection &subscriber, const Facts &facts, const Subscription &subscription,
                                          const Context &context)
{
    const Schema &schema = facts.subscriber->schema;
    if (schema.version < 15) // Until then the worker checked none.
        return QList<MissingRight>();
    QSet<QString> needed;
    for (const QString &name : subscription.publications) {
        if (const Schema::Publication *publication = facts.publisher.schema.publication(name))
            needed +=
                {publication->inserts ? "INSERT" : "", publication->updates ? "UPDATE" : "",
                 publication->deletes ? "DELETE" : "", publication->updates || publication->deletes ? "SELECT" : ""};
    }
    needed.remove("");
    QStringList rights = needed.values();
    rights.sort();
    const QString owner = quoteLiteral(subscription.owner);
    const bool switches = subscription.options.value("run_as_owner") == "off";
    TUSK_TRY(rows, inspect(subscriber,
                           QString(CannotWriteSql)
                               .arg(QString::number(subscription.oid), switches ? "pg_get_userbyid(relowner)" : owner,
                                    switches ? QString("pg_has_role(%1, relowner, 'SET')").arg(owner) : "true",
                                    arrayLiteral(SqlValues(rights.begin(), rights.end())),
                                    arrayLiteral(truncatedTables(facts, subscription))),
                           context));
    QList<MissingRight> missing;
    for (const Row &row : rows) {
        const Schema::Table *table = schema.table(row.text("oid").toUInt());
        const QString actor = row.text("actor");
        if (table && !row.isTrue("may_switch"))
            missing.append({table->sqlName(), subscription.owner, tr("the right to act as its owner, %1").arg(actor),
                            QString("GRANT %1 TO %2 WITH SET TRUE;")
                                .arg(quoteIdentifier(actor), quoteIdentifier(subscription.owner))});
        else if (table && !row.isNull("lacking"))
            missing.append(
                {table->sqlName(), actor, row.text("lacking"),
                 QString("GRANT %1 ON %2 TO %3;").arg(row.text("lacking"), table->sqlName(), quoteIdentifier(actor))});
        else if (table)
            missing.append({table->sqlName(), actor, tr("the right to bypass row security"),
                            QString("ALTER ROLE %1 BYPASSRLS;").arg(quoteIdentifier(actor))});
    }
    return missing;
}

} // namespace

void Examination::examineRights(SubscriptionFacts &link)
{
    const QString name = link.subscription.name;
    if (const auto lacking = writingRights(*subscriber, facts, link.subscription, context);
        succeeded(lacking, "subscriber-permission-denied", tr("The rights of subscription %1").arg(name)))
        link.cannotWrite = *lacking;
    if (link.isRunning && link.copying.isEmpty())
        return;
    const QString subject = tr("The publisher's role for subscription %1").arg(name);
    if (link.role.isEmpty()) {
        skip("initial-copy-permission-denied", subject,
             {.message = tr("Its name cannot be read from the subscription.")});
        return;
    }
    QList<SentTable> tables;
    for (const QString &table : std::as_const(link.copying)) {
        if (link.sent.contains(table))
            tables.append(link.sent.value(table));
    }
    if (const auto lacking = readingRights(publisher, facts.publisher.schema, link.role, tables, context);
        succeeded(lacking, "initial-copy-permission-denied", subject))
        link.cannotRead = *lacking;

    // Managed services grant replication through a role of their own.
    const auto login = inspectRow(publisher,
                                  QString(R"(SELECT coalesce((SELECT concat_ws(' ',
  CASE WHEN NOT rolcanlogin THEN 'LOGIN' END,
  CASE WHEN NOT (rolsuper OR rolreplication OR to_regrole('rds_replication') IS NOT NULL) THEN 'REPLICATION' END,
  CASE WHEN rolvaliduntil < now() THEN 'VALID UNTIL ''infinity''' END) FROM pg_roles WHERE rolname = %1), '') AS lacks)")
                                      .arg(quoteLiteral(link.role)),
                                  context);
    if (succeeded(login, "subscription-login-refused", subject))
        link.loginProblem = login->text("lacks");
}

void Examination::examineSenderRights()
{
    const Snapshot &state = facts.publisher.state;
    const bool hasFailedCopy = std::ranges::any_of(
        state.slots, [](const Slot &slot) { return !slot.isActive() && !copyBehind(slot).isEmpty(); });
    for (const Slot &slot : state.slots) {
        const Backlog *backlog = facts.backlogOf(slot.name);
        // A subscription's sender goes by the name of its slot, unless it was told otherwise.
        if (!hasFailedCopy || !backlog || !slot.sender || slot.sender->application != slot.name ||
            facts.subscriptionOf(slot.name))
            continue;
        const auto publications = readConsumerPublications(publisher, slot.name, context).value_or(QStringList());
        const auto lacking = readingRights(publisher, facts.publisher.schema, slot.sender->user,
                                           sentTables(facts.publisher.schema, publications).values(), context);
        if (succeeded(lacking, "initial-copy-permission-denied", tr("The role that reads slot %1").arg(slot.name)))
            facts.sendersCannotRead += *lacking;
    }
}

void Examination::readPartitionBounds(SubscriptionFacts &link)
{
    SqlValues oids;
    for (const auto &[name, sent] : std::as_const(link.sent).asKeyValueRange()) {
        if (sent.table->parent && !facts.subscriber->schema.table(name))
            oids.append(QString::number(sent.table->oid));
    }
    if (oids.isEmpty())
        return;
    const auto rows =
        inspect(publisher,
                QString("SELECT oid, pg_get_expr(relpartbound, oid) AS bound FROM pg_class WHERE oid = ANY (%1::oid[])")
                    .arg(arrayLiteral(oids)),
                context);
    for (const Row &row : rows.value_or(QList<Row>()))
        link.partitionBounds.insert(facts.publisher.schema.table(row.text("oid").toUInt())->sqlName(),
                                    row.text("bound"));
}

void Examination::findFilledTables(SubscriptionFacts &link)
{
    const Schema &schema = facts.subscriber->schema;
    QSet<QString> wanted(link.copying.begin(), link.copying.end());
    for (const auto &[name, sent] : std::as_const(link.sent).asKeyValueRange()) {
        for (const Schema::Table *table = sent.table; table && !link.subscribed.contains(name);
             table = facts.publisher.schema.table(table->parent))
            wanted.insert(table->sqlName());
    }
    wanted.removeIf([&](const QString &name) { return !schema.table(name); });

    constexpr int TablesPerTrip = 200;
    const QStringList names = wanted.values();
    const Context limit = limited();
    for (int first = 0; first < names.size(); first += TablesPerTrip) {
        const QStringList batch = names.mid(first, TablesPerTrip);
        QStringList queries;
        for (const QString &name : batch)
            queries.append(QString("SELECT FROM %1 LIMIT 1").arg(schema.table(name)->source()));
        const auto results = inspectAll(*subscriber, queries, limit);
        for (int index = 0; index < batch.size(); ++index) {
            if (!results || !(*results)[index].rows.isEmpty())
                link.withRows.insert(batch[index]);
        }
    }
}

} // namespace Tusk::Doctor
