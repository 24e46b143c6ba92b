#pragma once

#include "core/totals/totals.h"

#include <QAbstractTableModel>

namespace Tusk {

/// One section of a capture's totals.
class TotalsModel : public QAbstractTableModel
{
public:
    static constexpr int SortRole = Qt::UserRole;
    static constexpr int FilterRole = Qt::UserRole + 1;

    using QAbstractTableModel::QAbstractTableModel;

    /// Newer figures for the same section leave the view where it is.
    void setSection(Totals::Section section);

    int rowCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_section.lines.size());
    }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_section.columns.size());
    }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Totals::Section m_section;
};

} // namespace Tusk
