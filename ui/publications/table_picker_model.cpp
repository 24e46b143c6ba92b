#include "ui/publications/table_picker_model.h"

#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

namespace Tusk {

void TablePickerModel::setTables(const QList<CatalogTable> &tables, const QList<PublishedTable> &published)
{
    QHash<std::pair<QString, QString>, PublishedTable> byName;
    for (const PublishedTable &table : published)
        byName.insert({table.schema, table.name}, table);
    beginResetModel();
    m_entries.clear();
    m_searchTexts.clear();
    m_shown.clear();
    for (const CatalogTable &table : tables) {
        const PublishedTable limits = byName.value({table.schema, table.name});
        m_entries.append({table, !limits.name.isEmpty(), limits.columns, limits.rowFilter});
    }
    std::stable_partition(m_entries.begin(), m_entries.end(), std::mem_fn(&Entry::isPicked));
    for (const Entry &entry : std::as_const(m_entries)) {
        m_shown.append(int(m_searchTexts.size()));
        m_searchTexts.append(entry.table.label().toCaseFolded());
    }
    endResetModel();
}

void TablePickerModel::search(const QString &text)
{
    const QStringList words = text.toCaseFolded().split(' ', Qt::SkipEmptyParts);
    beginResetModel();
    m_shown.clear();
    for (int index = 0; index < m_searchTexts.size(); ++index) {
        if (std::ranges::all_of(words, [&](const QString &word) { return m_searchTexts.at(index).contains(word); }))
            m_shown.append(index);
    }
    endResetModel();
}

void TablePickerModel::pickShown(bool isPicked)
{
    for (const int index : std::as_const(m_shown))
        m_entries[index].isPicked = isPicked;
    setPickable(m_isPickable);
    Q_EMIT edited();
}

void TablePickerModel::setPickable(bool isPickable)
{
    m_isPickable = isPickable;
    if (!m_shown.isEmpty())
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
}

void TablePickerModel::change(int row, const std::function<void(Entry &)> &edit)
{
    edit(m_entries[m_shown[row]]);
    Q_EMIT dataChanged(index(row, 0), index(row, ColumnCount - 1));
    Q_EMIT edited();
}

QList<PublishedTable> TablePickerModel::picked() const
{
    QList<PublishedTable> tables;
    for (const Entry &entry : m_entries) {
        if (entry.isPicked && m_isPickable)
            tables.append({entry.table.schema, entry.table.name, entry.columns, entry.rowFilter});
    }
    return tables;
}

QMap<qint64, IdentityChoice> TablePickerModel::identities() const
{
    QMap<qint64, IdentityChoice> choices;
    for (const Entry &entry : m_entries) {
        if (entry.identity)
            choices.insert(entry.table.oid, *entry.identity);
    }
    return choices;
}

QVariant TablePickerModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Table"), tr("Replica identity"), tr("Columns"), tr("Row filter")}.value(section);
}

QVariant TablePickerModel::data(const QModelIndex &index, int role) const
{
    const Entry &shown = entry(index.row());
    const CatalogTable table = shown.identity ? shown.identity->appliedTo(shown.table) : shown.table;
    const bool lacksIdentity = index.column() == Identity && !table.hasIdentity() && !table.isPartitioned;
    const bool isPicked = shown.isPicked && m_isPickable;
    switch (role) {
    case Qt::DisplayRole:
        return QStringList{table.label(), table.identityText(), isPicked ? shown.columns.join(", ") : QString(),
                           isPicked ? shown.rowFilter : QString()}
            .value(index.column());
    case Qt::ToolTipRole: return plainTooltip(index.data().toString());
    case Qt::CheckStateRole:
        return index.column() == Name && m_isPickable ? QVariant(isPicked ? Qt::Checked : Qt::Unchecked) : QVariant();
    case Qt::DecorationRole: return lacksIdentity ? themedIcon("warning", Tone::Warning) : QVariant();
    case Qt::ForegroundRole:
        return Theme::color(lacksIdentity                ? Tone::Warning
                            : index.column() != Identity ? Tone::Text
                            : shown.identity             ? Tone::Accent
                                                         : Tone::Muted);
    default: return {};
    }
}

bool TablePickerModel::setData(const QModelIndex &index, const QVariant &value, int role)
{
    if (role == Qt::CheckStateRole)
        change(index.row(), [&](Entry &entry) { entry.isPicked = value.toInt() == Qt::Checked; });
    return role == Qt::CheckStateRole;
}

Qt::ItemFlags TablePickerModel::flags(const QModelIndex &index) const
{
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.column() == Name && m_isPickable);
}

} // namespace Tusk
