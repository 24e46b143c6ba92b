#pragma once

#include "core/value/value_forms.h"

#include <QAbstractItemModel>

namespace Tusk {

/// A JSON document or an array as rows of label and value. Long lists are shown a thousand at a time.
class ValueTreeModel : public QAbstractItemModel
{
public:
    using QAbstractItemModel::QAbstractItemModel;

    void setTree(std::shared_ptr<const ValueNode> root);

    QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    QModelIndex parent(const QModelIndex &child) const override;
    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex & = {}) const override { return 2; }
    bool canFetchMore(const QModelIndex &parent) const override;
    void fetchMore(const QModelIndex &parent) override;
    /// EditRole is the whole text, of which DisplayRole may be the start.
    QVariant data(const QModelIndex &index, int role) const override;

private:
    const ValueNode *nodeAt(const QModelIndex &index) const;

    std::shared_ptr<const ValueNode> m_root;
    mutable QHash<const ValueNode *, QModelIndex> m_indexOfGroup;
    QHash<const ValueNode *, int> m_fetched;
};

} // namespace Tusk
