#include "ui/value/value_tree_model.h"

#include "core/value/visible_text.h"
#include "ui/theme/theme.h"

namespace Tusk {

constexpr int RowsPerFetch = 1000;

void ValueTreeModel::setTree(std::shared_ptr<const ValueNode> root)
{
    beginResetModel();
    m_root = std::move(root);
    m_indexOfGroup.clear();
    m_fetched.clear();
    endResetModel();
}

// An index points to the group that holds its node.
const ValueNode *ValueTreeModel::nodeAt(const QModelIndex &index) const
{
    return index.isValid() ? &static_cast<const ValueNode *>(index.internalPointer())->children[index.row()]
                           : m_root.get();
}

QModelIndex ValueTreeModel::index(int row, int column, const QModelIndex &parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    m_indexOfGroup.insert(nodeAt(parent), parent);
    return createIndex(row, column, nodeAt(parent));
}

QModelIndex ValueTreeModel::parent(const QModelIndex &child) const
{
    return m_indexOfGroup.value(static_cast<const ValueNode *>(child.internalPointer()));
}

int ValueTreeModel::rowCount(const QModelIndex &parent) const
{
    const ValueNode *node = parent.column() > 0 ? nullptr : nodeAt(parent);
    return node ? std::min(int(node->children.size()), m_fetched.value(node, RowsPerFetch)) : 0;
}

bool ValueTreeModel::canFetchMore(const QModelIndex &parent) const
{
    return rowCount(parent) > 0 && rowCount(parent) < std::ssize(nodeAt(parent)->children);
}

void ValueTreeModel::fetchMore(const QModelIndex &parent)
{
    if (!canFetchMore(parent))
        return;
    const int count = std::min(rowCount(parent) + RowsPerFetch, int(nodeAt(parent)->children.size()));
    beginInsertRows(parent, rowCount(parent), count - 1);
    m_fetched.insert(nodeAt(parent), count);
    endInsertRows();
}

QVariant ValueTreeModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    using Kind = ValueNode::Kind;
    const ValueNode &node = *nodeAt(index);
    const bool isLabel = index.column() == 0;
    const QString &text = isLabel ? node.label : node.text;
    switch (role) {
    case Qt::EditRole: return text;
    case Qt::DisplayRole: {
        const QString start = visibleText(text.left(500).toUtf8()).replace('\n', "↵");
        return !isLabel && node.kind == Kind::Text ? '"' + start + (text.size() > 500 ? "…" : "\"") : start;
    }
    case Qt::FontRole: return Theme::monospace();
    case Qt::ForegroundRole:
        return Theme::color(isLabel                      ? Tone::Accent
                            : node.kind == Kind::Text    ? Tone::Text
                            : node.kind == Kind::Literal ? Tone::Special
                                                         : Tone::Muted);
    default: return {};
    }
}

} // namespace Tusk
