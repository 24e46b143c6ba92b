#include "core/monitor/topology.h"

#include "core/text/units.h"

namespace Tusk {
namespace {

using NodeKind = Topology::Kind;
using NodeHealth = Topology::Health;

/// A name alone may be shared by staging and production, so positions have to fit too where they are known.
bool feeds(const Slot &slot, const ServerFacts &publisher, const Subscription &subscription)
{
    constexpr qint64 Leeway = 1 << 30; // The two servers were polled at different moments.
    if (!slot.isLogical || slot.name != subscription.slotName)
        return false;
    const SubscriptionWorker *worker = subscription.applyWorker();
    if (worker && worker->received && slot.confirmed && *slot.confirmed - *worker->received > Leeway)
        return false;
    return (worker && worker->received ? *worker->received : subscription.origin.value_or(Lsn())) - publisher.position <
           Leeway;
}

class TopologyBuilder
{
public:
    TopologyBuilder(const QList<ServerPicture> &servers, const QList<Publication> &publications)
        : m_servers(servers), m_publications(publications)
    {}

    void addOwnSlot(const Slot &slot, QStringList publications)
    {
        const int node = addSlot(0, slot);
        bool hasSubscriber = false;
        for (int server = 0; server < m_servers.size(); ++server) {
            for (const Subscription &subscription : snapshotOf(server).subscriptions) {
                if (!hasSubscriber && feeds(slot, snapshotOf(0).server, subscription)) {
                    hasSubscriber = true;
                    publications = subscription.publications;
                    topology.edges.append({node, addSubscription(server, subscription)});
                }
            }
        }
        if (!hasSubscriber && slot.isActive())
            topology.edges.append({node, addConsumer(slot.holder, slot.sender, slot.name)});
        for (const QString &name : std::as_const(publications))
            topology.edges.append(
                {publicationNode(slot.database == snapshotOf(0).server.database ? 0 : -1, name), node});
        ++m_row;
    }

    void addOwnSubscription(const Subscription &subscription)
    {
        if (m_shownSubscriptions.contains(&subscription))
            return;
        std::optional<int> node;
        int publisher = -1;
        for (int server = 1; server < m_servers.size() && !node; ++server) {
            const Slot *slot = snapshotOf(server).slot(subscription.slotName);
            if (slot && feeds(*slot, snapshotOf(server).server, subscription))
                node = addSlot(publisher = server, *slot);
        }
        if (!node)
            node = add({NodeKind::Slot, subscription.slotName.isEmpty() ? tr("(no slot)") : subscription.slotName,
                        tr("on the publisher")});
        topology.edges.append({*node, addSubscription(0, subscription)});
        for (const QString &name : subscription.publications)
            topology.edges.append({publicationNode(publisher, name), *node});
        ++m_row;
    }

    void addSlotlessSender(const Sender &sender)
    {
        addConsumer(sender.application.isEmpty() ? sender.user : sender.application, sender, {});
        ++m_row;
    }

    int publicationNode(int server, const QString &name)
    {
        if (const auto known = m_publicationNodes.find({server, name}); known != m_publicationNodes.end())
            return *known;
        Topology::Node node{NodeKind::Publication, name,   server > 0 ? placeOf(server) : tr("in the slot's database"),
                            NodeHealth::Unknown,   server, name};
        if (server == 0) {
            const auto found = std::ranges::find(m_publications, name, &Publication::name);
            node.detail = found == m_publications.end() ? tr("not found here") : found->scopeText();
        }
        const int place = add(node);
        m_publicationRow = (topology.nodes[place].row = std::max(m_publicationRow, m_isTrailing ? 0 : m_row)) + 1;
        m_publicationNodes.insert({server, name}, place);
        return place;
    }

    void addUnusedPublications()
    {
        m_isTrailing = true;
        for (const Publication &publication : m_publications)
            publicationNode(0, publication.name);
    }

    Topology topology;

private:
    const Snapshot &snapshotOf(int server) const { return m_servers[server].observation.snapshot; }
    QString placeOf(int server) const { return tr("on %1").arg(m_servers[server].name); }
    QString detailOn(int server, const QString &detail) const
    {
        return server == 0 ? detail : detail + " · " + placeOf(server);
    }

    int add(Topology::Node node)
    {
        node.row = m_row;
        if (m_servers[std::max(node.server, 0)].isStale)
            node.health = NodeHealth::Unknown;
        topology.nodes.append(node);
        return int(topology.nodes.size()) - 1;
    }

    NodeHealth healthOf(int server, Alert::Subject subject, const QString &name, bool isWorking) const
    {
        if (const Alert *alert = findAlert(m_servers[server].alerts, subject, name))
            return alert->isCritical ? NodeHealth::Critical : NodeHealth::Warning;
        return isWorking ? NodeHealth::Good : NodeHealth::Unknown;
    }

    int addSlot(int server, const Slot &slot)
    {
        QString detail = slot.isActive() && !slot.isOurs() ? tr("active") : slot.stateText();
        if (slot.retained)
            detail = tr("%1 · retains %2").arg(detail, formatBytes(double(*slot.retained)));
        return add({NodeKind::Slot, slot.name, detailOn(server, detail),
                    healthOf(server, Alert::Subject::Slot, slot.name, slot.isActive() && !slot.isOurs()), server,
                    slot.name});
    }

    int addSubscription(int server, const Subscription &subscription)
    {
        m_shownSubscriptions.append(&subscription);
        return add({NodeKind::Subscription, subscription.name, detailOn(server, subscription.stateText()),
                    healthOf(server, Alert::Subject::Subscription, subscription.name, subscription.applyWorker()),
                    server, subscription.name});
    }

    int addConsumer(const QString &name, const std::optional<Sender> &sender, const QString &slot)
    {
        const Sender known = sender.value_or(Sender());
        QStringList facts{known.state, known.address, known.user};
        facts.removeAll(QString());
        return add({NodeKind::Consumer, name, facts.join(" · "),
                    known.state == u"streaming" ? NodeHealth::Good : NodeHealth::Unknown, slot.isEmpty() ? -1 : 0,
                    slot});
    }

    const QList<ServerPicture> &m_servers;
    const QList<Publication> &m_publications;
    QMap<std::pair<int, QString>, int> m_publicationNodes;
    QList<const Subscription *> m_shownSubscriptions;
    int m_row = 0;
    int m_publicationRow = 0;
    bool m_isTrailing = false;
};

} // namespace

Topology Topology::of(const QList<ServerPicture> &servers, const QList<Publication> &publications,
                      const QMap<QString, QStringList> &publicationsBySlot)
{
    const Snapshot &snapshot = servers.first().observation.snapshot;
    QList<Slot> slots = snapshot.slots;
    std::ranges::stable_sort(slots, {}, [&](const Slot &slot) {
        return std::pair(!findAlert(servers.first().alerts, Alert::Subject::Slot, slot.name), slot.isTemporary);
    });
    TopologyBuilder builder(servers, publications);
    for (const Slot &slot : std::as_const(slots))
        builder.addOwnSlot(slot, publicationsBySlot.value(slot.name));
    for (const Sender &sender : snapshot.senders) {
        if (std::ranges::count(slots, std::optional(sender.pid), &Slot::activePid) == 0)
            builder.addSlotlessSender(sender);
    }
    for (const Subscription &subscription : snapshot.subscriptions)
        builder.addOwnSubscription(subscription);
    builder.addUnusedPublications();
    return builder.topology;
}

} // namespace Tusk
