#include "ui/notifications/channel_model.h"

#include "core/text/escaping.h"
#include "core/text/units.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QRegularExpression>

namespace Tusk {

const ChannelModel::Node &ChannelModel::nodeAt(const QModelIndex &index) const
{
    return index.isValid() ? *static_cast<const Node *>(index.constInternalPointer()) : m_root;
}

int ChannelModel::placeAmong(const Node &parent, const QString &path)
{
    const auto isBefore = [&path](const std::unique_ptr<Node> &child) { return child->path < path; };
    return int(std::ranges::partition_point(parent.children, isBefore) - parent.children.begin());
}

QModelIndex ChannelModel::indexOf(const Node &node) const
{
    return node.parent ? createIndex(placeAmong(*node.parent, node.path), 0, &node) : QModelIndex();
}

ChannelModel::Node &ChannelModel::ensure(const QString &path)
{
    if (Node *known = m_nodes.value(path))
        return *known;
    static const QRegularExpression separator("[.:/]");
    const qsizetype cut = path.lastIndexOf(separator);
    Node &parent = cut > 0 ? ensure(path.left(cut)) : m_root;
    const int row = placeAmong(parent, path);
    beginInsertRows(indexOf(parent), row, row);
    Node &node = **parent.children.insert(parent.children.begin() + row, std::make_unique<Node>(Node{path, &parent}));
    m_nodes.insert(path, &node);
    endInsertRows();
    return node;
}

void ChannelModel::prune(Node &node)
{
    for (int row = int(node.children.size()) - 1; row >= 0; --row) {
        Node &child = *node.children[row];
        prune(child);
        if (child.isListened || child.hasOwnMessages || !child.children.empty())
            continue;
        beginRemoveRows(indexOf(node), row, row);
        m_nodes.remove(child.path);
        node.children.erase(node.children.begin() + row);
        endRemoveRows();
    }
}

void ChannelModel::announceChanges(const Node &node)
{
    if (node.children.empty())
        return;
    const QModelIndex parent = indexOf(node);
    Q_EMIT dataChanged(index(0, 0, parent), index(rowCount(parent) - 1, ColumnCount - 1, parent));
    for (const auto &child : node.children)
        announceChanges(*child);
}

void ChannelModel::setListened(const QStringList &channels)
{
    for (Node *node : std::as_const(m_nodes))
        node->isListened = false;
    for (const QString &channel : channels)
        ensure(channel).isListened = true;
    prune(m_root);
    announceChanges(m_root);
}

void ChannelModel::addActivity(const QHash<QString, ChannelActivity> &news)
{
    for (const auto &[channel, added] : news.asKeyValueRange()) {
        Node &own = ensure(channel);
        own.hasOwnMessages = true;
        own.activity.lastPayload = added.lastPayload;
        for (Node *node = &own; node; node = node->parent) {
            node->activity.count += added.count;
            node->activity.rate.add(added.rate);
        }
    }
    announceChanges(m_root);
}

void ChannelModel::clearActivity()
{
    m_root.activity = {};
    for (Node *node : std::as_const(m_nodes)) {
        node->activity = {};
        node->hasOwnMessages = false;
    }
    prune(m_root);
    announceChanges(m_root);
}

QStringList ChannelModel::channelsAt(const QModelIndex &index) const
{
    const Node &node = nodeAt(index);
    QStringList channels;
    if (node.isListened || node.hasOwnMessages)
        channels.append(node.path);
    for (const auto &child : node.children)
        channels += channelsAt(indexOf(*child));
    return channels;
}

QModelIndex ChannelModel::index(int row, int column, const QModelIndex &parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent).children[row].get()) : QModelIndex();
}

QModelIndex ChannelModel::parent(const QModelIndex &index) const
{
    return index.isValid() ? indexOf(*nodeAt(index).parent) : QModelIndex();
}

int ChannelModel::rowCount(const QModelIndex &parent) const
{
    return parent.column() > 0 ? 0 : int(nodeAt(parent).children.size());
}

QVariant ChannelModel::data(const QModelIndex &index, int role) const
{
    const Node &node = nodeAt(index);
    const bool isLeft = node.hasOwnMessages && !node.isListened;
    const auto column = Column(index.column());
    if (role == Qt::DisplayRole && column != Rate) {
        TextBuffer text;
        if (column == Count)
            return formatCount(node.activity.count);
        if (column == Name) // With its separator, since a.b and a:b are two channels.
            appendPrintable(text, node.path.sliced(node.parent->path.size()).toStdString());
        else
            appendPrintable(text, node.activity.lastPayload);
        return text.toQString();
    }
    if (column == Rate && (role == Qt::ToolTipRole || role == Qt::AccessibleTextRole)) {
        const QList<ChartPoint> rates = node.activity.rate.points(Timestamp::now().unixMillis());
        return tr("Up to %1/s in the last minute").arg(std::ranges::max(rates, {}, &ChartPoint::high).high);
    }
    if (role == Qt::ToolTipRole)
        return plainTooltip(column == LastPayload ? data(index, Qt::DisplayRole).toString()
                            : isLeft              ? tr("%1 (no longer listened to)").arg(node.path)
                                                  : node.path);
    if (role == Qt::ForegroundRole &&
        (isLeft || column == LastPayload || (column == Count && node.activity.count == 0)))
        return Theme::color(Tone::Muted);
    if (role == Qt::FontRole && column == LastPayload)
        return Theme::monospace();
    if (role == Qt::FontRole && column == Name && isLeft) {
        QFont font;
        font.setStrikeOut(true);
        return font;
    }
    if (role == Qt::TextAlignmentRole && column == Count)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    return {};
}

QVariant ChannelModel::headerData(int section, Qt::Orientation, int role) const
{
    if (role == Qt::TextAlignmentRole && section == Count)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    return role == Qt::DisplayRole
               ? QStringList{tr("Channel"), tr("Count"), tr("Rate"), tr("Last payload")}.value(section)
               : QVariant();
}

} // namespace Tusk
