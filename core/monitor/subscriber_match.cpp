#include "core/monitor/subscriber_match.h"

#include "core/monitor/topology.h"

namespace Tusk {

bool subscribesTo(Observation subscriber, Observation publisher)
{
    Snapshot &source = publisher.snapshot;
    Snapshot &target = subscriber.snapshot;
    source.subscriptions.clear();
    source.slots.removeIf([&source](const Slot &slot) { return slot.database != source.server.database; });
    target.subscriptions.removeIf(
        [&target](const Subscription &each) { return each.database != target.server.database; });
    const Topology topology = Topology::of({{.observation = publisher}, {.observation = subscriber}}, {}, {});
    return std::ranges::count(topology.nodes, Topology::Kind::Subscription, &Topology::Node::kind) > 0;
}

} // namespace Tusk
