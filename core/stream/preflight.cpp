#include "core/stream/preflight.h"

#include "core/stream/stream_queries.h"
#include "protocol/base/quoting.h"
#include "protocol/replication/text_decoder.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

constexpr Error::Kind Refused = Error::Kind::Refused;

/// The slot's row; empty if it is still to be created.
Result<std::optional<Row>> findSourceSlot(Connection &connection, const WatchOptions &options, const Context &context)
{
    TUSK_TRY(all, connection.query("SELECT * FROM pg_catalog.pg_replication_slots ORDER BY slot_name", context));
    QStringList others;
    for (const Row &row : all.rows) {
        const bool isLogical = row.text("slot_type") == "logical";
        if (row.text("slot_name") != options.slot) {
            if (isLogical && !row.isTrue("temporary"))
                others.append(row.text("slot_name"));
        } else if (!isLogical) {
            return fail(Refused,
                        tr("Slot %1 is a physical slot, which holds no row changes to show.").arg(options.slot));
        } else if (row.text("wal_status") == "lost") {
            const QString reason = row.isNull("invalidation_reason") && row.isTrue("conflicting")
                                       ? tr("a conflict with recovery")
                                       : row.text("invalidation_reason");
            return fail(Refused,
                        reason.isEmpty() || reason == "wal_removed"
                            ? tr("Slot %1 is lost: the server has removed WAL that it needs.").arg(options.slot)
                            : tr("Slot %1 is lost: the server has invalidated it (%2).").arg(options.slot, reason),
                        tr("Its pending changes are gone. Watch live instead."));
        } else {
            return row;
        }
    }
    if (options.createSlot)
        return std::nullopt;
    return fail(Refused, tr("Slot %1 does not exist.").arg(options.slot),
                others.isEmpty() ? tr("The server has no logical slots.")
                                 : tr("Logical slots: %1.").arg(others.join(", ")));
}

Status checkCapacity(const StreamCapacity &capacity, bool needsSlot, bool mayTakeLast)
{
    const auto check = [&](qint64 free, qint64 most, const QString &what, const char *setting) -> Status {
        const QString fix =
            QString("ALTER SYSTEM SET %1 = %2; -- %3").arg(setting).arg(most + 5).arg(tr("then restart the server"));
        if (free <= 0)
            return fail(Refused, tr("No %1 is free: %2 is %3.").arg(what, setting).arg(most),
                        tr("Free one, or raise the limit."), fix);
        if (free == 1 && !mayTakeLast)
            return fail({.kind = Refused,
                         .message = tr("Watching would take the last free %1 of %2.").arg(what).arg(most),
                         .hint = tr("A real consumer could then be locked out. On the command line, --yes allows it."),
                         .fix = fix,
                         .reason = Error::Reason::LastFreeSlot});
        return {};
    };
    if (needsSlot)
        TUSK_CHECK(check(capacity.freeSlots, capacity.maxSlots, tr("replication slot"), "max_replication_slots"));
    return check(capacity.freeSenders, capacity.maxSenders, tr("WAL sender"), "max_wal_senders");
}

Status choosePublications(WatchPlan &plan, Connection &connection, const WatchOptions &options,
                          const QStringList &existing, const Context &context)
{
    QStringList names = options.publications + parsePublicationNames(options.pluginOptions.value("publication_names"));
    for (const QString &name : names) {
        if (!existing.contains(name))
            return fail(
                Refused,
                tr("Publication %1 does not exist in database %2.").arg(quoteIdentifier(name), plan.source.database),
                existing.isEmpty() ? tr("It has no publications.")
                                   : tr("Its publications: %1.").arg(existing.join(", ")),
                QString("CREATE PUBLICATION %1 FOR TABLE ...;").arg(quoteIdentifier(name)));
    }
    if (names.isEmpty() && plan.slotExists) {
        TUSK_TRY(consumers, readConsumerPublications(connection, options.slot, context));
        names = consumers;
        if (!names.isEmpty())
            plan.notes.append(
                tr("Using the publications that the slot's consumer asks for: %1.").arg(names.join(", ")));
    }
    if (names.isEmpty() && existing.isEmpty())
        return fail({.kind = Refused,
                     .message = tr("pgoutput needs a publication, and database %1 has none.").arg(plan.source.database),
                     .hint = tr("The test_decoding plugin needs none."),
                     .reason = Error::Reason::NoUsablePublication});
    if (names.isEmpty() && options.mode == WatchMode::Consume)
        return fail(
            Refused, tr("Name the publications to consume."),
            tr("Changes outside them are acknowledged unseen. This database has: %1.").arg(existing.join(", ")));
    if (names.isEmpty()) {
        names = existing;
        plan.publicationsAreGuessed = true;
        plan.notes.append(
            tr("No publication was named, and a slot records none. Using all of them: %1.").arg(names.join(", ")));
    }
    plan.source.plugin.options.insert("publication_names", publicationNamesOption(names));
    return {};
}

Status choosePlugin(WatchPlan &plan, const WatchOptions &options, const QString &slotPlugin)
{
    QString &name = plan.source.plugin.name;
    const bool namesPublications =
        !options.publications.isEmpty() || options.pluginOptions.contains("publication_names");
    name = !options.plugin.isEmpty() ? options.plugin
           : !slotPlugin.isEmpty()   ? slotPlugin
           : namesPublications       ? "pgoutput"
                                     : "test_decoding";
    if (options.mode == WatchMode::Consume && plan.slotExists && name != slotPlugin)
        return fail(Refused,
                    tr("Slot %1 uses %2, so it cannot be consumed with %3.").arg(options.slot, slotPlugin, name));
    if (namesPublications && name != "pgoutput")
        return fail(Error::Kind::Input, tr("Publications apply only to pgoutput, and this stream uses %1.").arg(name));
    const QString &encoding = plan.source.plugin.databaseEncoding;
    if (name != "pgoutput" && knownPluginNames().contains(name) && !TextDecoder::canRead(encoding))
        return fail(Refused, tr("%1 sends text in %2, which this computer cannot convert.").arg(name, encoding),
                    tr("Watch a publication instead: for pgoutput, the server converts it."));
    plan.source.plugin.options = options.pluginOptions;
    plan.source.plugin.options = withDefaultOptions(plan.source.plugin);
    return {};
}

} // namespace

bool needsLastSlot(const Error &error)
{
    return error.reason == Error::Reason::LastFreeSlot;
}

bool lacksPublication(const Error &error)
{
    return error.reason == Error::Reason::NoUsablePublication;
}

Result<WatchPlan> planWatch(ConnectionPtr &connection, const WatchOptions &options, const Context &context)
{
    WatchPlan plan{.config = connection->config()};
    const bool consumes = options.mode == WatchMode::Consume;
    if (consumes && plan.config.readOnly)
        return fail(Refused, tr("This connection is read-only, and consuming moves the slot."),
                    tr("Watch a copy of the slot instead."));
    if (options.mode == WatchMode::Copy && connection->serverVersion() < 120000)
        return fail(Refused, tr("Copying a slot needs PostgreSQL 12 or later."));

    TUSK_TRY(settings, readStreamSettings(*connection, context));
    if (settings.text("wal_level") != "logical")
        return fail(
            Refused,
            tr("The server cannot decode changes: wal_level is %1, not logical.").arg(settings.text("wal_level")),
            tr("The change takes effect after a restart."), "ALTER SYSTEM SET wal_level = logical;");

    TUSK_TRY(slot,
             options.mode == WatchMode::Live ? std::optional<Row>() : findSourceSlot(*connection, options, context));
    // The server would let us copy the slot from any database, and then show that database's changes.
    if (slot && slot->text("database") != settings.text("database")) {
        TUSK_TRY(moved, Connection::open(plan.config.withDatabase(slot->text("database")), context));
        connection = std::move(moved);
        TUSK_TRY(there, planWatch(connection, options, context));
        there.notes.prepend(
            tr("Slot %1 belongs to database %2, so that one is watched.").arg(options.slot, slot->text("database")));
        return there;
    }
    plan.slotExists = slot.has_value();
    plan.slotConfirmed = slot ? slot->lsn("confirmed_flush_lsn").value_or(Lsn()) : Lsn();
    plan.source = {.mode = options.mode,
                   .slot = options.slot,
                   .server = plan.config.label(),
                   .database = settings.text("database"),
                   .plugin = {.databaseEncoding = connection->parameter("server_encoding"),
                              .serverVersion = connection->serverVersion()}};

    TUSK_CHECK(choosePlugin(plan, options, slot ? slot->text("plugin") : QString()));
    if (plan.source.plugin.name == "pgoutput")
        TUSK_CHECK(choosePublications(plan, *connection, options, settings.textList("publications"), context));
    TUSK_CHECK(checkCapacity(capacityOf(settings), !consumes || !slot, options.mayTakeLastSlot));
    if (consumes && matchesStandbyNames(settings.text("standby_names"), connection->parameter("application_name")))
        return fail(wouldBeSynchronous(settings.text("standby_names")));

    const qint64 keepSize = settings.integer("keep_size_mb").value_or(-1) * (1 << 20);
    plan.walBudget = keepSize > 0 ? std::min(options.walBudget, keepSize) : options.walBudget;
    plan.insertLsn = settings.lsn("insert_lsn").value_or(Lsn());
    plan.flushDelay = 3ms * settings.integer("writer_delay_ms").value_or(200);
    plan.senderTimeout = 1ms * settings.integer("sender_timeout_ms").value_or(0);
    plan.replicationGrant =
        QString(settings.isTrue("has_rds_role") ? "GRANT rds_replication TO %1;" : "ALTER ROLE %1 REPLICATION;")
            .arg(quoteIdentifier(settings.text("role")));
    return plan;
}

bool matchesStandbyNames(const QString &setting, const QString &applicationName)
{
    static const QRegularExpression punctuation("[()]");
    const QStringList names =
        parsePublicationNames(QString(setting).replace(punctuation, " ")); // The same kind of list.
    return names.contains("*") || names.contains(applicationName, Qt::CaseInsensitive);
}

Error wouldBeSynchronous(const QString &setting)
{
    return {
        .kind = Refused,
        .message =
            tr("Consuming would make Tuskscope a synchronous standby: synchronous_standby_names is '%1'.").arg(setting),
        .hint = tr("Commits would wait for us, or be released with no standby holding them. List the real standbys by "
                   "name, or watch a copy of the slot.")};
}

Error explainStreamError(Error error, const WatchPlan &plan)
{
    const QString plugin = plan.source.plugin.name;
    if (error.toString().contains("output_plugin_libraries")) {
        error.fix =
            QString("ALTER SYSTEM SET output_plugin_libraries = pgoutput, test_decoding, %1;\nSELECT pg_reload_conf();")
                .arg(quoteIdentifier(plugin));
    } else if (error.sqlState() == "42501") {
        error.hint = tr("The role lacks the right to replicate.");
        error.fix = plan.replicationGrant;
    } else if (error.sqlState() == "0A000" && error.message.contains("recovery")) {
        error.hint = tr("A standby can be watched from PostgreSQL 16 on. Connect to its primary instead.");
    } else if (error.sqlState() == "58P01" && error.message.contains(plugin)) {
        error.hint = tr("The plugin %1 is not installed on the server.").arg(plugin);
    } else if ((error.sqlState() == "42704" || error.message.startsWith("skipped loading publication")) &&
               plugin == "pgoutput" && plan.slotExists) { // From 18 it is only a warning.
        error.hint = tr("A publication cannot show changes that are older than itself. Copy the slot with the "
                        "test_decoding plugin to see them.");
        error.reason = Error::Reason::NoUsablePublication;
    }
    return error;
}

} // namespace Tusk
