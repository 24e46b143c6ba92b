#include "core/doctor/facts.h"

#include <QRegularExpression>

namespace Tusk::Doctor {

QStringList publicationsInUse(const Facts &facts)
{
    QStringList names;
    for (const SubscriptionFacts &link : facts.subscriptions)
        names += link.subscription.publications;
    if (facts.subscriptions.isEmpty())
        std::ranges::transform(facts.publisher.schema.publications, std::back_inserter(names),
                               &Schema::Publication::name);
    names.removeDuplicates();
    return names;
}

QList<const Schema::Publication *> publicationsOfTable(const Facts &facts)
{
    const Schema &schema = facts.publisher.schema;
    const QList<const Schema::Table *> tree = schema.treeOf(*facts.table);
    QList<const Schema::Publication *> found;
    for (const QString &name : publicationsInUse(facts)) {
        const Schema::Publication *publication = schema.publication(name);
        if (publication && std::ranges::any_of(tree, [&](const Schema::Table *each) {
                return publishedAs(schema, *publication, *each) != nullptr;
            }))
            found.append(publication);
    }
    return found;
}

QStringList unpublishedOperations(const QList<const Schema::Publication *> &publications)
{
    QStringList missing;
    const std::pair<bool Schema::Publication::*, const char *> operations[] = {
        {&Schema::Publication::inserts, "INSERT"},
        {&Schema::Publication::updates, "UPDATE"},
        {&Schema::Publication::deletes, "DELETE"}};
    for (const auto &[flag, name] : operations) {
        if (std::ranges::none_of(publications, flag))
            missing.append(name);
    }
    return missing;
}

QString flowOf(const QString &slot)
{
    return "slot " + slot;
}

QString copyBehind(const Slot &slot)
{
    static const QRegularExpression name(R"(_(\d+_sync_\d+)(?:_\d+)?$)");
    const QRegularExpressionMatch match = name.match(slot.name);
    return match.hasMatch() && (slot.isTemporary || slot.name.startsWith("pg_")) ? match.captured(1) : QString();
}

QString SubscriptionFacts::flow() const
{
    return flowOf(subscription.slotName);
}

QString SubscriptionFacts::copyOf(const QString &table) const
{
    return QString("%1_sync_%2").arg(subscription.oid).arg(subscribed.value(table).oid);
}

const SubscriptionFacts *Facts::subscriptionOf(const QString &slot) const
{
    const auto found = std::ranges::find_if(
        subscriptions, [&](const SubscriptionFacts &each) { return each.subscription.slotName == slot; });
    return found == subscriptions.end() ? nullptr : &*found;
}

const Backlog *Facts::backlogOf(const QString &slot) const
{
    const auto found = backlogs.find(slot);
    return found == backlogs.end() ? nullptr : &*found;
}

} // namespace Tusk::Doctor
