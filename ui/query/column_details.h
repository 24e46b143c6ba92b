#pragma once

#include "protocol/wire/backend.h"

#include <QTableWidget>

namespace Tusk {

class ResultCache;

/// Each column of a result with its type, modifier and source, by number at first and by name once looked up.
class ColumnDetails : public QTableWidget
{
    Q_OBJECT

public:
    explicit ColumnDetails(ResultCache &cache, QWidget *parent = nullptr);

    void setColumns(const QList<Backend::ColumnDescription> &columns);
    /// Asks the catalog, unless it has done so for these columns, then calls `done`.
    void resolve(const std::function<void()> &done);

    /// As format_type() spells it, with no modifier.
    QString typeName(int column) const { return item(column, 1)->text(); }
    /// The quoted name of the one table that these columns all come from; empty if there is none.
    QString sourceTable(const QList<int> &columns) const;

private:
    void setRow(int row, const QStringList &texts);

    ResultCache &m_cache;
    QList<Backend::ColumnDescription> m_columns;
    QStringList m_tables;
    int m_generation = 0;
};

} // namespace Tusk
