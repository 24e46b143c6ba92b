#pragma once

#include "core/catalog/publication.h"
#include "core/monitor/alerts.h"

namespace Tusk {

/// What is known of one connected server.
struct ServerPicture
{
    QString name;
    Observation observation;
    QList<Alert> alerts;
    bool isStale = false;
};

/// Which publications flow through which slots to which consumers.
struct Topology
{
    enum class Kind { Publication, Slot, Consumer, Subscription };
    enum class Health { Unknown, Good, Warning, Critical };

    struct Node
    {
        Kind kind = Kind::Slot;
        QString name;
        QString detail;
        Health health = Health::Unknown;
        int server = -1; ///< Which of the pictures holds it; -1 for one that we are not connected to.
        QString target;  ///< The object to open: for a consumer, its slot.
        int row = 0;

        int column() const { return std::min(int(kind), 2); }
        bool operator==(const Node &) const = default;
    };

    /// The first picture is of the server in question. `publicationsBySlot` are those that its consumers ask for.
    static Topology of(const QList<ServerPicture> &servers, const QList<Publication> &publications,
                       const QMap<QString, QStringList> &publicationsBySlot);

    QList<Node> nodes;
    QList<std::pair<int, int>> edges;
};

} // namespace Tusk
