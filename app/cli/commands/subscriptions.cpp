#include "app/cli/console.h"
#include "app/cli/object_command.h"
#include "core/catalog/snapshot.h"
#include "core/change/subscription_changes.h"

namespace Tusk {
namespace {

class SubscriptionsCommand : public ObjectCommand
{
    void declareSubcommands(Arguments &arguments) override
    {
        addListing(arguments, "list", tr("List subscriptions"), std::bind_front(&SubscriptionsCommand::list, this))
            .flag("--tables", m_listsTables, tr("A line for each table, with its sync state"));

        Arguments create = addChange(arguments, "create", tr("Create a subscription"), applying([this] {
                                         m_new.name = name();
                                         m_new.createsSlot = !m_hasSlot;
                                         m_new.copiesData = !m_skipsCopy;
                                         m_new.isEnabled = !m_isDisabled;
                                         return createSubscription(m_new);
                                     }));
        create.option("--publisher,--connection", m_new.publisher, tr("How the server reaches the publisher"))
            .valueName("CONN")
            .required();
        create.option("--publication", m_new.publications, tr("A publication to follow")).required();
        create.option("--slot", m_new.slotName, tr("The slot's name on the publisher (the subscription's)"));
        create.flag("--existing-slot", m_hasSlot, tr("The slot is already there"));
        create.flag("--no-copy", m_skipsCopy, tr("Do not copy the rows that exist"));
        create.flag("--disabled", m_isDisabled, tr("Do not start it yet"));
        create.option("--option", m_new.options, tr("Another option of CREATE SUBSCRIPTION"));

        addChange(arguments, "enable", tr("Start a subscription"),
                  applying([this] { return enableSubscription(name(), true); }));
        addChange(arguments, "disable", tr("Stop a subscription"),
                  applying([this] { return enableSubscription(name(), false); }));
        addChange(arguments, "refresh", tr("Pick up tables that were added to its publications"),
                  applying([this] { return refreshSubscription(name(), !m_skipsCopy); }))
            .flag("--no-copy", m_skipsCopy, tr("Do not copy the rows that exist"));
        addChange(arguments, "skip", tr("Discard the transaction that fails"),
                  applying([this] { return skipTransaction(name(), m_lsn); }))
            .option("LSN,--lsn", m_lsn, tr("Where that transaction finished"))
            .required();
        addChange(arguments, "drop", tr("Drop a subscription"),
                  applying([this] { return dropSubscription(name(), m_keepsSlot); }))
            .flag("--keep-slot,--publisher-gone", m_keepsSlot, tr("Leave the publisher's slot alone"));
    }

    Result<ExitStatus> list(Connection &connection, const Context &context) const
    {
        TUSK_TRY(snapshot, readSnapshot(connection, context));
        if (const std::optional<Error> hidden = missingRights(snapshot))
            say(tr("note: %1").arg(hidden->toString()));
        if (m_listsTables)
            return listTables(connection, snapshot, context);
        QList<TextRow> rows;
        for (const Subscription &each : snapshot.subscriptions) {
            const SubscriptionWorker worker = each.applyWorker() ? *each.applyWorker() : SubscriptionWorker();
            rows.append({each.name, each.database, each.stateText(), each.publications.join(','), cell(each.slotName),
                         cell(each.origin), cell(each.tables), cell(each.tablesSyncing), cell(each.applyErrors),
                         cell(each.syncErrors), cell(each.conflictCount())});
            if (!isForPeople())
                rows.last() << flagCell(each.isEnabled) << QString::number(each.workers.size()) << cell(worker.received)
                            << cell(worker.secondsSinceMessage) << cell(each.skipLsn);
        }
        const QString columns =
            QString(
                "name database state publications slot origin_lsn tables syncing apply_errors sync_errors conflicts") +
            (isForPeople() ? "" : " enabled workers received_lsn silent_seconds skip_lsn");
        return print(TableColumn::fromNames(columns.split(' ')), rows);
    }

    Result<ExitStatus> listTables(Connection &connection, const Snapshot &snapshot, const Context &context) const
    {
        QList<TextRow> rows;
        for (const Subscription &each : snapshot.subscriptions) {
            if (each.database != snapshot.server.database) {
                say(tr("note: connect to the database %1 for the tables of %2.").arg(each.database, each.name));
                continue;
            }
            TUSK_TRY(tables, readSubscriptionTables(connection, each.oid, context));
            for (const SubscriptionTable &table : tables)
                rows.append({each.name, table.schema, table.name, table.stateText(), cell(table.lsn),
                             cell(table.copiedRows), cell(table.copiedBytes)});
        }
        return print(
            TableColumn::fromNames({"subscription", "schema", "table", "state", "lsn", "copied_rows", "copied_bytes"}),
            rows);
    }

    NewSubscription m_new;
    QString m_lsn;
    bool m_hasSlot = false;
    bool m_skipsCopy = false;
    bool m_isDisabled = false;
    bool m_keepsSlot = false;
    bool m_listsTables = false;
};

const CommandRegistration<SubscriptionsCommand> subscriptionsRegistration("subscriptions",
                                                                          QT_TR_NOOP("List and manage subscriptions"));

} // namespace
} // namespace Tusk
