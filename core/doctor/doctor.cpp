#include "core/doctor/doctor.h"

#include "core/doctor/chain.h"
#include "core/doctor/examination.h"
#include "core/doctor/rules/rules.h"
#include "core/notify/sending.h"
#include "core/text/units.h"

namespace Tusk::Doctor {
namespace {

constexpr auto TimeBetweenLooks = 150ms;

Status lookFirst(Connection &connection, Schema::Detail detail, ServerLook &look, const Context &context)
{
    TUSK_TRY(side, ServerSide::read(connection, detail, context));
    TUSK_TRY(health, ServerHealth::read(connection, side.state, context));
    look = {side, health, side.state, health};
    return {};
}

Status lookAgain(Connection &connection, ServerLook &look, const Context &context)
{
    TUSK_TRY(state, readSnapshot(connection, context, look.state.server.rights));
    TUSK_TRY(health, ServerHealth::read(connection, state, context));
    look.laterState = state;
    look.laterHealth = health;
    return {};
}

bool isCopied(const SubscriptionTable &table)
{
    return table.state == 'r' || table.state == 's';
}

class Visit : public Examination
{
public:
    explicit Visit(const Examination &examination) : Examination(examination) {}

    Status run()
    {
        TUSK_CHECK(lookAtServers());
        const QDeadlineTimer secondLook(TimeBetweenLooks);
        announce(tr("Reading pending changes"));
        readBacklogs();
        examineSenderRights();
        announce(tr("Testing changes against the subscriber"));
        const Context limit = context.within(2 * options.timeLimit);
        for (SubscriptionFacts &link : facts.subscriptions) {
            examineRights(link);
            findFilledTables(link);
            readPartitionBounds(link);
            rehearseBacklog(link, limit);
            rehearseSamples(link, limit);
        }
        context.token.sleepFor(1ms * secondLook.remainingTime());
        TUSK_CHECK(lookAtServersAgain());

        announce(tr("Checking notifications"));
        examineNotifications();
        if (subscriber) {
            announce(tr("Checking sequences"));
            examineSequences();
            TUSK_CHECK(compareRows());
        }
        return context.check();
    }

private:
    void announce(const QString &step) const
    {
        if (options.progress)
            options.progress(step);
    }

    Status lookAtServers()
    {
        announce(tr("Reading the catalogs"));
        TUSK_CHECK(lookFirst(publisher, Schema::Detail::EveryColumn, facts.publisher, context));
        noteHiddenSessions(facts.publisher, tr("publisher"));
        if (!options.table.isEmpty()) {
            TUSK_TRY(table, facts.publisher.schema.find(options.table));
            facts.table = table;
        }
        if (!subscriber) {
            facts.notChecked.append(
                {"subscriber",
                 tr("No subscriber was given, so no subscription, subscriber's table or sequence was checked.")});
            return {};
        }
        ServerLook &look = facts.subscriber.emplace();
        TUSK_CHECK(lookFirst(*subscriber, Schema::Detail::EveryColumn, look, context));
        TUSK_CHECK(checkAreTwo(facts.publisher.state, look.state));
        noteHiddenSessions(look, tr("subscriber"));
        TUSK_TRY(pairing,
                 pairSubscriptions(facts.publisher, publisher.config().port(), *subscriber, look.state, context));
        m_pairing = pairing;
        for (const SubscriptionLink &link : pairing.links)
            adopt(link);
        if (pairing.links.isEmpty() || !pairing.otherSubscriptions.isEmpty())
            facts.notChecked.append(
                {"subscriber",
                 pairing.otherSubscriptions.isEmpty()
                     ? tr("Database %1 of the subscriber has no subscription.").arg(look.state.server.database)
                     : tr("These subscriptions do not seem to read from this publisher: %1.")
                           .arg(nameList(pairing.otherSubscriptions))});
        if (!pairing.links.isEmpty() && !look.state.server.rights.origins)
            facts.notChecked.append(
                {"origin-position", tr("This role may not read pg_replication_origin_status on the subscriber, so it "
                                       "is not known which pending changes have been applied.")});
        return {};
    }

    void noteHiddenSessions(const ServerLook &look, const QString &server)
    {
        if (!look.state.server.rights.statistics)
            facts.notChecked.append({"sessions", tr("Role %1 lacks pg_monitor on the %2, so other roles' transactions, "
                                                    "lock waits and senders are hidden.")
                                                     .arg(look.state.server.user, server)});
    }

    void adopt(const SubscriptionLink &link)
    {
        SubscriptionFacts &adopted = facts.subscriptions.emplace_back(SubscriptionFacts{link});
        adopted.isRunning = link.subscription.applyWorker() != nullptr;
        adopted.knowsOrigin = facts.subscriber->state.server.rights.origins;
        for (const auto &[name, table] : link.subscribed.asKeyValueRange()) {
            if (!isCopied(table))
                adopted.copying.append(name);
        }
    }

    Status lookAtServersAgain()
    {
        TUSK_CHECK(lookAgain(publisher, facts.publisher, context));
        if (!subscriber)
            return {};
        TUSK_CHECK(lookAgain(*subscriber, *facts.subscriber, context));
        for (SubscriptionFacts &link : facts.subscriptions)
            TUSK_CHECK(dropWhatHasPassed(link));
        return {};
    }

    /// A subscriber that has moved on holds rows that would look like obstacles to the very changes that wrote them.
    Status dropWhatHasPassed(SubscriptionFacts &link)
    {
        const Subscription *later = facts.subscriber->laterState.subscription(link.subscription.name);
        if (!later)
            return fail(Error::Kind::Refused, tr("Subscription %1 was dropped meanwhile.").arg(link.subscription.name));
        const bool ranThroughout = link.isRunning && later->applyWorker();
        link.isRunning = later->applyWorker() != nullptr;
        link.hasProgressed = link.knowsOrigin ? later->origin != link.subscription.origin : ranThroughout;

        if (link.hasProgressed)
            link.pending.clear();

        QSet<qint64> copied;
        if (!link.copying.isEmpty()) {
            TUSK_TRY(tables, readSubscriptionTables(*subscriber, later->oid, context));
            for (const SubscriptionTable &table : tables)
                copied.insert(isCopied(table) || table.state == 'f' ? table.oid : 0);
            TUSK_TRY(workers,
                     inspect(*subscriber,
                             QString("SELECT relid FROM pg_stat_subscription WHERE subid = %1 AND relid IS NOT NULL")
                                 .arg(later->oid),
                             context));
            for (const Row &row : workers) {
                if (const Schema::Table *table = facts.subscriber->schema.table(row.text("relid").toUInt()))
                    link.withCopyWorker.insert(table->sqlName());
            }
        }
        const auto isDone = [&](const QString &table) { return copied.contains(link.subscribed.value(table).oid); };
        link.copying.removeIf(isDone);
        link.trials.removeIf([&](const Trial &trial) {
            return trial.source == Trial::Source::InitialCopy
                       ? trial.changes.isEmpty() || isDone(trial.changes.first().table())
                       : link.hasProgressed;
        });
        return {};
    }

    void examineNotifications()
    {
        facts.channel = options.channel;
        if (const auto notifiers = readNotifiers(publisher, facts.publisher.schema, context);
            succeeded(notifiers, "notify-payload-too-long", tr("The functions that notify"))) {
            facts.notifiers = *notifiers;
            facts.notChecked += samplePayloads(publisher, facts.publisher.schema, facts.notifiers, limited());
        }
        if (options.channel.isEmpty() && (facts.notifiers.isEmpty() || !publisher.isPooled(context).value_or(false)))
            return;
        if (const auto delivery = probeDelivery(publisher.config(), context);
            succeeded(delivery, "notify-not-delivered", tr("The delivery probe")))
            facts.delivery = *delivery;
    }

    void examineSequences()
    {
        QMap<QString, SentTable> sent;
        for (const SubscriptionLink &link : std::as_const(m_pairing.links))
            sent.insert(link.sent);
        facts.sequences = checkSequences(*subscriber, facts.subscriber->schema, sent, limited());
        if (facts.sequences.unchecked > 0)
            skip("subscriber-sequence-behind", formatCount(facts.sequences.unchecked, tr("sequence"), tr("sequences")),
                 {.message = facts.sequences.reason});
    }

    Status compareRows()
    {
        TableComparer comparer(publisher, facts.publisher.schema, *subscriber, facts.subscriber->schema, m_pairing,
                               {.mostDifferences = 1000, .catchUpLimit = options.timeLimit});
        for (SubscriptionFacts &link : facts.subscriptions)
            findSuspectRows(link, comparer);
        if (!facts.table) {
            facts.notChecked.append(
                {"subscriber-row-missing", tr("No table was named, so no rows were compared. A row that is missing on "
                                              "the subscriber shows in no other way.")});
            return {};
        }
        for (const Schema::Table *table : tablesStandingFor(facts.publisher.schema, m_pairing, *facts.table)) {
            comparer.progress = [&](double fraction) {
                announce(tr("Comparing the rows of %1: %2%").arg(table->label(), QString::number(int(fraction * 100))));
            };
            TUSK_TRY(comparison, comparer.run(*table, context));
            facts.comparisons.append(comparison);
            if (!comparison.notChecked.isEmpty())
                skip("subscriber-row-missing", tr("The rows of %1").arg(table->label()),
                     {.message = comparison.notChecked});
        }
        return {};
    }

    /// With no backlog to rehearse, a key that has different rows on the two sides is the best lead.
    void findSuspectRows(SubscriptionFacts &link, TableComparer &comparer)
    {
        const Slot *slot = facts.publisher.state.slot(link.subscription.slotName);
        if (link.isRunning || !link.subscription.isEnabled || !slot || slot->isLost() || facts.backlogOf(slot->name))
            return;
        const Context limit = limited();
        for (const SentTable &sent : std::as_const(link.sent)) {
            const Result<TableComparison> comparison = comparer.run(*sent.table, limit);
            if (!succeeded(comparison, "subscriber-duplicate-key", tr("Looking for colliding rows")))
                return;
            if (std::ranges::count(comparison->rows.differences, QString("changed"), &RowDifference::kind) > 0) {
                link.suspectRows = *comparison;
                return;
            }
        }
    }

    Pairing m_pairing;
};

} // namespace

void Examination::skip(const QString &id, const QString &subject, const Error &error)
{
    const QString reason = error.kind == Error::Kind::TimedOut ? tr("The time limit was reached.")
                                                               : (error.message + ' ' + error.hint).trimmed();
    facts.notChecked.append({id, subject + ": " + reason});
}

Result<Diagnosis> diagnose(Connection &publisher, const Options &options, const Context &context)
{
    if (!options.channel.isEmpty())
        TUSK_CHECK(checkChannel(options.channel));
    ConnectionPtr subscriber;
    if (options.subscriber) {
        Result<ConnectionPtr> opened = Connection::open(*options.subscriber, context);
        if (!opened)
            opened.error().message = tr("The subscriber: %1").arg(opened.error().message);
        TUSK_CHECK(opened);
        subscriber = std::move(*opened);
    }
    Facts facts;
    TUSK_CHECK(Visit({facts, publisher, subscriber.get(), options, context}).run());

    Diagnosis diagnosis{.publisher = publisher.config().label(),
                        .subscriber = subscriber ? subscriber->config().label() : QString(),
                        .time = Timestamp::now(),
                        .findings = applyRules(facts),
                        .notChecked = facts.notChecked};
    if (facts.table) {
        diagnosis.table = facts.table->label();
        diagnosis.chain = walkChain(facts, diagnosis.findings);
    }
    return diagnosis;
}

Result<Findings> quickFindings(Connection &connection, const Context &context)
{
    Facts facts;
    facts.isQuick = true;
    TUSK_CHECK(lookFirst(connection, Schema::Detail::Tables, facts.publisher, context));
    Findings findings = applyRules(facts);
    for (Finding &finding : findings)
        finding.fixes.clear();
    return findings;
}

} // namespace Tusk::Doctor
