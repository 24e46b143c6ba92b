#include "core/change/subscription_changes.h"

#include "core/catalog/snapshot.h"
#include "core/profiles/connection_string.h"
#include "core/sql/mask.h"
#include "protocol/base/quoting.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

using SubscriptionPlanner = std::function<Result<ChangePlan>(const Subscription &, const Connection &)>;

/// Through a pooler, a SET outside a transaction would stay behind for some other client.
Result<ChangePlan> fitForPooler(ChangePlan plan, Connection &connection, const Context &context)
{
    TUSK_TRY(isPooled, connection.isPooled(context));
    if (isPooled && plan.mode == ChangePlan::Mode::OneByOne)
        plan.mode = ChangePlan::Mode::Plain;
    return plan;
}

Planner forSubscription(const QString &name, SubscriptionPlanner plan)
{
    return [name, plan = std::move(plan)](Connection &connection, const Context &context) -> Result<ChangePlan> {
        TUSK_TRY(snapshot, readSnapshot(connection, context));
        const Subscription *subscription = snapshot.subscription(name);
        if (!subscription)
            return fail(
                Error::Kind::Refused,
                tr("There is no subscription named \"%1\" in the database %2.").arg(name, snapshot.server.database));
        TUSK_CHECK(checkPrimary(connection, context));
        TUSK_TRY(planned, plan(*subscription, connection));
        return fitForPooler(planned, connection, context);
    };
}

QString alterSubscriptionSql(const QString &name, const QString &action)
{
    return QString("ALTER SUBSCRIPTION %1 %2").arg(quoteIdentifier(name), action);
}

Result<QStringList> subscriptionOptionsSql(const NewSubscription &subscription)
{
    static const QRegularExpression slotName(R"(\A[a-z0-9_]{1,63}\z)");
    QStringList options;
    if (!slotName.match(subscription.slotName.isEmpty() ? subscription.name : subscription.slotName).hasMatch())
        return fail(Error::Kind::Input, tr("Give the slot a name of lower-case letters, digits and underscores."));
    if (!subscription.slotName.isEmpty())
        options.append("slot_name = " + quoteLiteral(subscription.slotName));
    for (const auto &[option, isOn] : {std::pair("create_slot", subscription.createsSlot),
                                       {"copy_data", subscription.copiesData},
                                       {"enabled", subscription.isEnabled}}) {
        if (!isOn)
            options.append(option + QString(" = false"));
    }
    for (const auto &[option, value] : subscription.options.asKeyValueRange())
        options.append((slotName.match(option).hasMatch() ? option : quoteIdentifier(option.toLower())) + " = " +
                       quoteLiteral(value));
    return options;
}

} // namespace

Planner createSubscription(const NewSubscription &subscription)
{
    return [subscription](Connection &connection, const Context &context) -> Result<ChangePlan> {
        TUSK_CHECK(checkObjectName(subscription.name));
        if (subscription.publisher.trimmed().isEmpty())
            return fail(Error::Kind::Input, tr("Give the publisher's connection string."));
        if (subscription.publications.isEmpty())
            return fail(Error::Kind::Input, tr("Name at least one publication."));
        TUSK_CHECK(checkPrimary(connection, context));
        TUSK_TRY(options, subscriptionOptionsSql(subscription));
        TUSK_TRY(keywords, parseConnectionString(subscription.publisher));
        if (!subscription.password.isEmpty())
            keywords.insert("password", subscription.password);
        const QString publisher = formatConnectionString(keywords);
        const QString shownPublisher = maskConnectionSecrets(publisher);

        QString sql = QString("CREATE SUBSCRIPTION %1\n  CONNECTION %2\n  PUBLICATION %3")
                          .arg(quoteIdentifier(subscription.name), quoteLiteral(publisher),
                               identifierList(subscription.publications));
        if (!options.isEmpty())
            sql += QString("\n  WITH (%1)").arg(options.join(", "));
        ChangePlan plan{.title = tr("Create subscription %1").arg(subscription.name),
                        .statements = {sql},
                        .mode = ChangePlan::Mode::OneByOne,
                        .notes = {tr("The published tables must already exist here.")}};
        if (shownPublisher != publisher) {
            plan.masks.insert(quoteLiteral(publisher), quoteLiteral(shownPublisher));
            plan.notes.append(tr("The password is sent, but not shown."));
        }
        if (subscription.createsSlot)
            plan.notes.append(tr("If the publisher is this same server, create the slot first and use that: "
                                 "otherwise the statement waits for itself."));
        return fitForPooler(plan, connection, context);
    };
}

Planner enableSubscription(const QString &name, bool enabled)
{
    return forSubscription(name, [=](const Subscription &subscription, const Connection &) -> Result<ChangePlan> {
        if (enabled && subscription.slotName.isEmpty())
            return fail(Error::Kind::Refused, tr("Subscription %1 has no slot, so it cannot be enabled.").arg(name),
                        tr("Create a slot on the publisher, and set the subscription's slot_name to it."));
        ChangePlan plan{.title = (enabled ? tr("Enable subscription %1") : tr("Disable subscription %1")).arg(name),
                        .statements = {alterSubscriptionSql(name, enabled ? "ENABLE" : "DISABLE")}};
        if (!enabled)
            plan.notes.append(tr("While it is disabled, WAL piles up on the publisher behind its slot %1.")
                                  .arg(subscription.slotName));
        return plan;
    });
}

Planner refreshSubscription(const QString &name, bool copiesData)
{
    return forSubscription(name, [=](const Subscription &subscription, const Connection &) -> Result<ChangePlan> {
        if (!subscription.isEnabled)
            return fail(Error::Kind::Refused, tr("A disabled subscription cannot be refreshed."),
                        tr("Enable it first."));
        if (copiesData && subscription.options.value("two_phase") == u"on")
            return fail(Error::Kind::Refused,
                        tr("Subscription %1 has two_phase on, so a refresh cannot copy rows.").arg(name),
                        tr("Refresh without copying and then compare and repair, or create the subscription anew."));
        return ChangePlan{
            .title = tr("Refresh subscription %1").arg(name),
            .statements = {alterSubscriptionSql(name, copiesData ? "REFRESH PUBLICATION"
                                                                 : "REFRESH PUBLICATION WITH (copy_data = false)")},
            .mode = ChangePlan::Mode::OneByOne,
            .notes = {copiesData ? tr("Newly published tables are copied, and then followed.")
                                 : tr("Newly published tables get changes from now on, but not the rows they have.")}};
    });
}

Planner skipTransaction(const QString &name, const QString &finishLsn)
{
    return forSubscription(
        name, [=](const Subscription &subscription, const Connection &connection) -> Result<ChangePlan> {
            TUSK_CHECK(requireVersion(connection, 15, tr("Skipping a transaction")));
            if (finishLsn.trimmed().isEmpty())
                return fail(Error::Kind::Input, tr("Give the LSN at which the failing transaction finished."),
                            tr("Doctor finds it, and the subscriber's log has it after \"finished at\"."));
            TUSK_TRY(lsn, Lsn::parse(finishLsn.trimmed()));
            if (lsn < subscription.origin)
                return fail(Error::Kind::Refused, tr("The subscription is already past that, at %1.")
                                                      .arg(subscription.origin.value_or(Lsn()).toString()));
            return ChangePlan{
                .title = tr("Skip a transaction of %1").arg(name),
                .statements = {alterSubscriptionSql(name,
                                                    QString("SKIP (lsn = %1)").arg(quoteLiteral(lsn.toString())))},
                .loss = tr("Every change of the transaction that finished at %1 is discarded, not only the one that "
                           "fails. The two sides will differ.")
                            .arg(lsn.toString()),
                .name = name};
        });
}

Planner dropSubscription(const QString &name, bool keepsSlot)
{
    return forSubscription(name, [=](const Subscription &subscription, const Connection &) -> Result<ChangePlan> {
        ChangePlan plan{.title = tr("Drop subscription %1").arg(name),
                        .loss = tr("Its tables stop following the publisher. Their rows stay."),
                        .name = name};
        if (!subscription.slotName.isEmpty() && keepsSlot) {
            plan.statements = {alterSubscriptionSql(name, "DISABLE"),
                               alterSubscriptionSql(name, "SET (slot_name = NONE)")};
            plan.notes.append(tr("If the publisher still exists, drop its slot %1 there, or it keeps WAL for ever.")
                                  .arg(subscription.slotName));
        } else if (!subscription.slotName.isEmpty()) {
            plan.mode = ChangePlan::Mode::OneByOne;
            plan.loss += ' ' + tr("The publisher's slot %1 is dropped too, with the changes pending in it.")
                                   .arg(subscription.slotName);
            plan.notes.append(
                tr("This has to reach the publisher. If that or its slot is gone, keep the slot instead."));
        }
        plan.statements.append("DROP SUBSCRIPTION " + quoteIdentifier(name));
        return plan;
    });
}

} // namespace Tusk
