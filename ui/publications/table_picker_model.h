#pragma once

#include "core/catalog/publication.h"
#include "core/catalog/table.h"

#include <QAbstractTableModel>

namespace Tusk {

/// The database's tables that match a search, and what a publication is to take of each.
class TablePickerModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { Name, Identity, Columns, RowFilter, ColumnCount };

    struct Entry
    {
        CatalogTable table;
        bool isPicked = false;
        QStringList columns;
        QString rowFilter;
        std::optional<IdentityChoice> identity; ///< To be set.
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// Those already published come first.
    void setTables(const QList<CatalogTable> &tables, const QList<PublishedTable> &published);
    /// Shows the tables whose name has every word of `text`.
    void search(const QString &text);
    /// Picks every table shown, or none of them.
    void pickShown(bool isPicked);
    /// With all tables published there is nothing to pick, but identities can still be set.
    void setPickable(bool isPickable);

    const Entry &entry(int row) const { return m_entries[m_shown[row]]; }
    void change(int row, const std::function<void(Entry &)> &edit);
    qsizetype tableCount() const { return m_entries.size(); }
    QList<PublishedTable> picked() const;
    QMap<qint64, IdentityChoice> identities() const;

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : int(m_shown.size()); }
    int columnCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;

Q_SIGNALS:
    void edited();

private:
    QList<Entry> m_entries;
    QStringList m_searchTexts;
    QList<int> m_shown;
    bool m_isPickable = true;
};

} // namespace Tusk
