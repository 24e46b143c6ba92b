#include "core/notify/discovery.h"

#include "core/notify/notify_source.h"
#include "core/notify/sending.h"
#include "core/queue/queue_table.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

constexpr auto NotifyingFunctionsSql = R"(
SELECT n.nspname || '.' || p.proname AS name, %1 AS source, p.prorettype = 'trigger'::regtype AS is_for_triggers
FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
WHERE n.nspname NOT IN ('pg_catalog', 'information_schema') AND %1 ~* 'notify|listen')";

constexpr auto NotifyingTriggersSql = R"(
SELECT t.tgname, n.nspname, c.relname, p.prosrc AS source, encode(t.tgargs, 'hex') AS arguments
FROM pg_catalog.pg_trigger t JOIN pg_catalog.pg_proc p ON p.oid = t.tgfoid
     JOIN pg_catalog.pg_class c ON c.oid = t.tgrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE NOT t.tgisinternal AND p.prosrc ~* 'notify|^triggered_change_notification$')";

constexpr auto NotifyingRulesSql = R"(
SELECT rulename, schemaname || '.' || tablename AS relation, definition FROM pg_catalog.pg_rules
WHERE definition ~* 'notify')";

constexpr auto NotifyingSessionsSql = R"(
SELECT pid, application_name, query FROM pg_catalog.pg_stat_activity
WHERE datname = current_database() AND pid <> pg_backend_pid() AND query ~* 'notify|listen|^<insufficient privilege>$'
      AND application_name <> current_setting('application_name'))";

constexpr auto QueueLikeTablesSql = R"(
SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relpersistence <> 't' AND c.oid IN (
    SELECT attrelid FROM pg_catalog.pg_attribute WHERE attname IN ('channel', 'data', 'created_at')
    GROUP BY attrelid HAVING count(*) = 3)
ORDER BY c.relhastriggers DESC, 1, 2 LIMIT 20)";

class ChannelSearch
{
public:
    ChannelSearch(Connection &connection, Context context) : m_connection(connection), m_context(std::move(context)) {}

    Status searchFunctions()
    {
        const QString body =
            m_connection.serverVersion() >= 140000 ? "coalesce(pg_get_function_sqlbody(p.oid), p.prosrc)" : "p.prosrc";
        TUSK_TRY(functions, m_connection.query(QString(NotifyingFunctionsSql).arg(body), m_context));
        for (const Row &row : functions.rows) {
            ChannelMentions mentions = channelsMentionedIn(row.text("source"));
            mentions.hasComputedOne = mentions.hasComputedOne && !row.isTrue("is_for_triggers");
            add(mentions, tr("function %1").arg(row.text("name")));
        }
        return {};
    }

    Status searchTriggers()
    {
        TUSK_TRY(triggers, m_connection.query(NotifyingTriggersSql, m_context));
        for (const Row &row : triggers.rows) {
            const TriggerCall call{row.text("nspname"), row.text("relname"),
                                   TriggerCall::argumentsFrom(row.text("arguments"))};
            const QString source = row.text("source");
            ChannelMentions mentions = channelsMentionedIn(source, call);
            if (source == "triggered_change_notification") // The tcn extension.
                mentions.channels = {call.arguments.value(0, "tcn")};
            mentions.hasComputedOne =
                mentions.hasComputedOne && !m_queueTables.contains(call.schema + '.' + call.table);
            add(mentions, tr("trigger %1 on %2.%3").arg(row.text("tgname"), call.schema, call.table));
        }
        return {};
    }

    Status searchRules()
    {
        TUSK_TRY(rules, m_connection.query(NotifyingRulesSql, m_context));
        for (const Row &row : rules.rows)
            add(channelsMentionedIn(row.text("definition")),
                tr("rule %1 on %2").arg(row.text("rulename"), row.text("relation")));
        return {};
    }

    Status searchSessions()
    {
        TUSK_TRY(sessions, m_connection.query(NotifyingSessionsSql, m_context));
        qint64 hidden = 0;
        for (const Row &row : sessions.rows) {
            hidden += row.text("query") == "<insufficient privilege>";
            const QString session = (row.text("pid") + ' ' + row.text("application_name")).trimmed();
            add({channelsMentionedIn(row.text("query")).channels}, tr("last statement of session %1").arg(session));
        }
        if (hidden > 0)
            found.notes.append(tr("This role may not see the statements of %1.")
                                   .arg(formatCount(hidden, tr("session"), tr("sessions"))));
        return {};
    }

    Status searchQueueTables()
    {
        TUSK_TRY(tables, m_connection.query(QueueLikeTablesSql, m_context));
        for (const Row &table : tables.rows) {
            const QString label = table.text("nspname") + '.' + table.text("relname");
            const Result<QStringList> channels =
                QueueTable::describe(m_connection, quoteQualified(table.text("nspname"), table.text("relname")),
                                     m_context)
                    .and_then(
                        [this](const QueueTable &queue) { return readQueueChannels(m_connection, queue, m_context); });
            if (!channels) {
                found.notes.append(tr("The table %1 was not searched: %2").arg(label, channels.error().message));
                continue;
            }
            m_queueTables.append(label);
            add({*channels}, tr("queue table %1").arg(label));
            if (channels->size() == MostQueueChannels)
                found.notes.append(tr("Only %1 channels of %2 are listed.").arg(formatCount(MostQueueChannels), label));
        }
        return {};
    }

    ChannelSuggestions found;

private:
    void add(const ChannelMentions &mentions, const QString &place)
    {
        for (const QString &channel : mentions.channels) {
            if (checkChannel(channel))
                found.places[channel].append(place);
        }
        if (mentions.hasComputedOne)
            found.notes.append(tr("The %1 works out a channel's name as it runs.").arg(place));
    }

    Connection &m_connection;
    const Context m_context;
    QStringList m_queueTables;
};

} // namespace

Result<ChannelSuggestions> findChannels(Connection &connection, const Context &context)
{
    ChannelSearch search(connection, context);
    TUSK_CHECK(search.searchQueueTables());
    TUSK_CHECK(search.searchFunctions());
    TUSK_CHECK(search.searchTriggers());
    TUSK_CHECK(search.searchRules());
    TUSK_CHECK(search.searchSessions());
    return search.found;
}

} // namespace Tusk
