#include "ui/query/result_model.h"

#include "core/table/table_writer.h"
#include "core/text/escaping.h"
#include "core/text/units.h"
#include "ui/theme/theme.h"

namespace Tusk {
namespace {

QString cellPreview(std::string_view text, qint64 wholeSize)
{
    constexpr size_t LongestPreview = 300;
    size_t length = std::min(text.size(), LongestPreview);
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80)
        --length;
    TextBuffer line;
    appendPrintable(line, text.substr(0, length));
    if (wholeSize > qint64(RowStore::LongestInlineValue))
        return QString("(%1) %2…").arg(formatBytes(double(wholeSize)), line.toQString());
    return length < text.size() ? line.toQString() + "…" : line.toQString();
}

} // namespace

int ResultModel::availableRows() const
{
    return m_rows ? int(std::min(m_rows->rowCount() - m_firstRow, pageSize)) : 0;
}

void ResultModel::setRows(const RowStorePtr &rows, qint64 firstRow)
{
    beginResetModel();
    m_rows = rows;
    m_reader = rows ? std::optional(RowReader(rows)) : std::nullopt;
    m_firstRow = firstRow;
    m_announced = availableRows();
    endResetModel();
}

void ResultModel::grow()
{
    const int available = availableRows();
    if (available == m_announced)
        return;
    beginInsertRows({}, m_announced, available - 1);
    m_announced = available;
    endInsertRows();
}

int ResultModel::columnCount(const QModelIndex &parent) const
{
    return m_rows && !parent.isValid() ? int(m_rows->columns().size()) : 0;
}

QVariant ResultModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::TextAlignmentRole)
        return headerData(index.column(), Qt::Horizontal, role);
    if (role != Qt::DisplayRole && role != Qt::ForegroundRole && role != Qt::FontRole && role != IsNullRole)
        return {};

    const Result<RowStore::Values> values = m_reader->preview(m_firstRow + index.row());
    const Backend::RawValue value = values ? (*values)[index.column()] : std::nullopt;
    if (role == IsNullRole)
        return !value;
    if (role == Qt::ForegroundRole)
        return Theme::color(value ? Tone::Text : values ? Tone::Muted : Tone::Danger);
    if (role == Qt::FontRole) {
        QFont font = Theme::monospace();
        font.setItalic(!value);
        return font;
    }
    return value ? cellPreview(*value, m_reader->sizeOf(index.column())) : values ? "NULL" : values.error().message;
}

QVariant ResultModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool isColumn = orientation == Qt::Horizontal;
    if (isColumn && (section < 0 || section >= columnCount()))
        return {};
    if (role == Qt::DisplayRole)
        return isColumn ? m_rows->columns()[section].name : formatCount(m_firstRow + section + 1);
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter |
                   (!isColumn || isNumericType(m_rows->columns()[section].type) ? Qt::AlignRight : Qt::AlignLeft));
    return {};
}

} // namespace Tusk
