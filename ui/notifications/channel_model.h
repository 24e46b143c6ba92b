#pragma once

#include "core/notify/channel_activity.h"

#include <QAbstractItemModel>

namespace Tusk {

/// Channels as a tree, split at '.', ':' and '/'. A branch sums up all that is under it.
class ChannelModel : public QAbstractItemModel
{
    Q_OBJECT

public:
    enum Column { Name, Count, Rate, LastPayload, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    /// A channel that is left out stays in the tree, muted, while it has messages.
    void setListened(const QStringList &channels);
    void addActivity(const QHash<QString, ChannelActivity> &news);
    void clearActivity();

    /// The channels at and under this index.
    QStringList channelsAt(const QModelIndex &index) const;
    QString pathOf(const QModelIndex &index) const { return nodeAt(index).path; }
    const ChannelActivity &activityAt(const QModelIndex &index) const { return nodeAt(index).activity; }

    QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    QModelIndex parent(const QModelIndex &index) const override;
    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex & = {}) const override { return ColumnCount; }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Node
    {
        QString path;
        Node *parent = nullptr;
        std::vector<std::unique_ptr<Node>> children; ///< By path.
        ChannelActivity activity;
        bool isListened = false;
        bool hasOwnMessages = false;
    };

    const Node &nodeAt(const QModelIndex &index) const;
    QModelIndex indexOf(const Node &node) const;
    static int placeAmong(const Node &parent, const QString &path);
    Node &ensure(const QString &path);
    void prune(Node &node);
    void announceChanges(const Node &node);

    Node m_root;
    QHash<QString, Node *> m_nodes;
};

} // namespace Tusk
