#include "core/change/slot_changes.h"

#include "core/catalog/snapshot.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

using SlotPlanner = std::function<Result<ChangePlan>(const Slot &, const Snapshot &, const Connection &)>;

Planner forSlot(const QString &name, SlotPlanner plan)
{
    return [name, plan = std::move(plan)](Connection &connection, const Context &context) -> Result<ChangePlan> {
        TUSK_TRY(snapshot, readSnapshot(connection, context));
        const Slot *slot = snapshot.slot(name);
        if (!slot)
            return fail(Error::Kind::Refused, tr("There is no slot named \"%1\".").arg(name));
        return plan(*slot, snapshot, connection);
    };
}

ChangePlan slotCall(const QString &title, const QString &function, const QStringList &arguments)
{
    return {.title = title,
            .statements = {QString("SELECT %1(%2)").arg(function, arguments.join(", "))},
            .mode = ChangePlan::Mode::Plain};
}

/// Gives the notes that go with taking one more slot.
Result<QStringList> checkNewSlot(const QString &name, const Snapshot &snapshot)
{
    static const QRegularExpression allowed(R"(\A[a-z0-9_]*\z)");
    TUSK_CHECK(checkObjectName(name));
    if (!allowed.match(name).hasMatch())
        return fail(Error::Kind::Input,
                    tr("PostgreSQL allows only lower-case letters, digits and underscores in a slot's name."));
    if (snapshot.slot(name))
        return fail(Error::Kind::Refused, tr("There is already a slot named %1.").arg(name));
    const qint64 free = snapshot.server.maxSlots - snapshot.slots.size();
    if (free <= 0)
        return fail(Error::Kind::Refused, tr("All %1 slots are in use.").arg(snapshot.server.maxSlots),
                    tr("Drop one, or raise max_replication_slots and restart the server."));
    QStringList notes{tr("A slot keeps WAL until its consumer confirms it. Drop it once nothing reads it.")};
    if (free == 1)
        notes.append(tr("This takes the server's last free slot."));
    return notes;
}

Status checkUnheld(const Slot &slot)
{
    if (slot.activePid)
        return fail(
            Error::Kind::Refused,
            tr("Slot %1 is held by %2 (process %3).").arg(slot.name, slot.holder, QString::number(*slot.activePid)),
            tr("Stop that consumer, or end its connection, first."));
    return {};
}

Status checkUnsynced(const Slot &slot)
{
    if (slot.synced == true)
        return fail(Error::Kind::Refused,
                    tr("Slot %1 is synced from the primary, so this standby cannot change it.").arg(slot.name),
                    tr("Change the slot on the primary. The standby follows at its next sync."));
    return {};
}

Status checkReadable(const Slot &slot, const Snapshot &snapshot)
{
    if (slot.isLost() || !slot.restart)
        return fail(Error::Kind::Refused,
                    (slot.isLost() ? tr("Slot %1 is lost.") : tr("Slot %1 keeps no WAL yet.")).arg(slot.name));
    // A copy made from another database would succeed, and belong to that one.
    if (slot.isLogical && slot.database != snapshot.server.database)
        return fail(Error::Kind::Refused, tr("Slot %1 belongs to the database %2.").arg(slot.name, slot.database),
                    tr("Connect to that database."));
    return {};
}

Result<ChangePlan> planLogicalSlot(const NewSlot &slot, const ServerFacts &server, const Connection &connection)
{
    if (server.walLevel != u"logical")
        return fail(Error::Kind::Refused,
                    tr("A logical slot needs wal_level = logical; it is %1.").arg(server.walLevel),
                    tr("The server must be restarted after the change."), "ALTER SYSTEM SET wal_level = logical;");
    if (slot.plugin.isEmpty())
        return fail(Error::Kind::Input, tr("Name an output plugin."));
    if (server.isStandby)
        TUSK_CHECK(requireVersion(connection, 16, tr("A logical slot on a standby")));
    QStringList arguments{quoteLiteral(slot.name), quoteLiteral(slot.plugin)};
    if (slot.twoPhase) {
        TUSK_CHECK(requireVersion(connection, 14, tr("Two-phase decoding")));
        arguments.append("twophase => true");
    }
    if (slot.failover) {
        TUSK_CHECK(requireVersion(connection, 17, tr("A failover slot")));
        arguments.append("failover => true");
    }
    ChangePlan plan = slotCall(tr("Create slot %1").arg(slot.name), "pg_create_logical_replication_slot", arguments);
    plan.notes.append(server.isStandby ? tr("On a standby this waits for activity on the primary, or for "
                                            "pg_log_standby_snapshot() to be called there.")
                                       : tr("This waits for open write transactions to end, and blocks none."));
    return plan;
}

} // namespace

Planner createSlot(const NewSlot &slot)
{
    return [slot](Connection &connection, const Context &context) -> Result<ChangePlan> {
        TUSK_TRY(snapshot, readSnapshot(connection, context));
        TUSK_TRY(notes, checkNewSlot(slot.name, snapshot));
        TUSK_TRY(plan, slot.isPhysical
                           ? slotCall(tr("Create slot %1").arg(slot.name), "pg_create_physical_replication_slot",
                                      {quoteLiteral(slot.name), slot.reservesWal ? "true" : "false"})
                           : planLogicalSlot(slot, snapshot.server, connection));
        plan.notes += notes;
        return plan;
    };
}

Planner copySlot(const QString &from, const QString &to, const QString &plugin)
{
    return forSlot(from,
                   [=](const Slot &slot, const Snapshot &snapshot, const Connection &connection) -> Result<ChangePlan> {
                       TUSK_CHECK(requireVersion(connection, 12, tr("Copying a slot")));
                       TUSK_CHECK(checkReadable(slot, snapshot));
                       TUSK_TRY(notes, checkNewSlot(to, snapshot));
                       QStringList arguments{quoteLiteral(from), quoteLiteral(to), "false"};
                       if (!plugin.isEmpty() && !slot.isLogical)
                           return fail(Error::Kind::Input, tr("A physical slot has no plugin."));
                       if (!plugin.isEmpty() && plugin != slot.plugin)
                           arguments.append(quoteLiteral(plugin));
                       ChangePlan plan =
                           slotCall(tr("Copy slot %1 to %2").arg(from, to),
                                    QString("pg_copy_%1_replication_slot").arg(slot.isLogical ? "logical" : "physical"),
                                    arguments);
                       plan.notes = notes;
                       if (slot.twoPhase == true || slot.failover == true)
                           plan.notes.append(tr("The copy does not inherit two_phase or failover."));
                       return plan;
                   });
}

Planner advanceSlot(const QString &name, const QString &target)
{
    return forSlot(
        name, [=](const Slot &slot, const Snapshot &snapshot, const Connection &connection) -> Result<ChangePlan> {
            TUSK_CHECK(requireVersion(connection, 11, tr("Advancing a slot")));
            TUSK_CHECK(checkReadable(slot, snapshot));
            TUSK_CHECK(checkUnsynced(slot));
            TUSK_CHECK(checkUnheld(slot));
            const Lsn end = snapshot.server.position;
            TUSK_TRY(lsn, target.trimmed().toLower() == u"current" ? end : Lsn::parse(target.trimmed()));
            const Lsn now = slot.consumed().value_or(Lsn());
            if (lsn < now)
                return fail(Error::Kind::Refused,
                            tr("The slot is already at %1, and cannot go back.").arg(now.toString()));
            if (lsn > end)
                return fail(Error::Kind::Refused, tr("The server's WAL ends before that, at %1.").arg(end.toString()));
            ChangePlan plan = slotCall(tr("Advance slot %1").arg(name), "pg_replication_slot_advance",
                                       {quoteLiteral(name), quoteLiteral(lsn.toString())});
            plan.name = name;
            plan.loss = tr("Its consumer will never get the changes from %1 to %2 (%3 of WAL).")
                            .arg(now.toString(), lsn.toString(), formatBytes(double(lsn - now)));
            return plan;
        });
}

Planner dropSlot(const QString &name)
{
    return forSlot(name, [=](const Slot &slot, const Snapshot &, const Connection &) -> Result<ChangePlan> {
        TUSK_CHECK(checkUnsynced(slot));
        TUSK_CHECK(checkUnheld(slot));
        ChangePlan plan = slotCall(tr("Drop slot %1").arg(name), "pg_drop_replication_slot", {quoteLiteral(name)});
        plan.name = name;
        plan.loss = slot.lag ? tr("Its consumer will never get the %1 of WAL that it has not confirmed, and has to "
                                  "start afresh.")
                                   .arg(formatBytes(double(*slot.lag)))
                             : tr("Its consumer will need a new slot.");
        if (slot.retained)
            plan.notes.append(
                tr("The %1 that it retains is freed at the next checkpoint, unless something else needs it.")
                    .arg(formatBytes(double(*slot.retained))));
        return plan;
    });
}

Planner disconnectConsumer(const QString &name)
{
    return forSlot(name, [=](const Slot &slot, const Snapshot &, const Connection &) -> Result<ChangePlan> {
        if (!slot.activePid)
            return fail(Error::Kind::Refused, tr("Nothing is connected to slot %1.").arg(name));
        ChangePlan plan =
            slotCall(tr("End the connection to slot %1").arg(name), "pg_terminate_backend", {"active_pid"});
        plan.statements[0] += QString(" FROM pg_replication_slots\nWHERE slot_name = %1 AND active_pid = %2")
                                  .arg(quoteLiteral(name), QString::number(*slot.activePid));
        plan.name = name;
        plan.notes.append(
            tr("This ends the connection of %1. Most consumers connect again by themselves.").arg(slot.holder));
        if (slot.isTemporary)
            plan.loss = tr("The slot is temporary, and goes with the connection.");
        else if (slot.sender && (slot.sender->syncState == u"sync" || slot.sender->syncState == u"quorum"))
            plan.loss = tr("This is a synchronous standby: commits on this server may wait until it is back.");
        return plan;
    });
}

} // namespace Tusk
