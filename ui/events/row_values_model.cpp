#include "ui/events/row_values_model.h"

#include "core/text/escaping.h"
#include "protocol/base/text.h"
#include "ui/theme/theme.h"

namespace Tusk {
namespace {

QString oneLine(std::string_view bytes)
{
    constexpr qsizetype Longest = 200;
    TextBuffer text;
    appendPrintable(text, bytes.substr(0, 4 * Longest + 4));
    const QString line = text.toQString();
    return line.size() > Longest ? line.first(Longest) + "…" : line;
}

QVariant sentValueData(const EventDetail::Value &value, std::optional<Tone> highlight, int role)
{
    const bool isPresent = value.state == Cell::Value;
    switch (role) {
    case Qt::DisplayRole:
        if (!isPresent)
            return RowValuesModel::describeAbsence(value.state);
        return value.text.isEmpty() || value.text == "NULL" ? QString("'%1'").arg(value.text)
                                                            : oneLine(viewOf(value.text));
    case Qt::FontRole: {
        QFont font = Theme::monospace();
        font.setItalic(!isPresent);
        return font;
    }
    case Qt::ForegroundRole: return Theme::color(isPresent ? Tone::Text : RowValuesModel::absenceTone(value.state));
    case Qt::BackgroundRole: return highlight ? Theme::wash(*highlight) : QVariant();
    default: return {};
    }
}

QVariant valueData(const EventDetail::Value &value, std::optional<Tone> highlight, int role)
{
    if (!value.isRecalled())
        return sentValueData(value, highlight, role);
    const QString origin =
        value.takenFromLsn ? value.takenFromLsn.toString() : tr("event %1").arg(value.takenFromEvent + 1);
    switch (role) {
    case Qt::DisplayRole: return sentValueData(value, highlight, role).toString() + ' ' + tr("(from %1)").arg(origin);
    case Qt::ToolTipRole: return tr("The server did not send this value here. It is taken from %1.").arg(origin);
    case Qt::DecorationRole: return themedIcon("clock", Tone::Accent); // A long value leaves no room for the words.
    case Qt::ForegroundRole: return Theme::color(Tone::Accent);
    default: return sentValueData(value, highlight, role);
    }
}

} // namespace

void RowValuesModel::setColumns(QList<EventDetail::ColumnValues> columns)
{
    beginResetModel();
    m_columns = std::move(columns);
    endResetModel();
}

QString RowValuesModel::describeAbsence(Cell::State state)
{
    return state == Cell::Null        ? QString("NULL")
           : state == Cell::Unchanged ? Tusk::tr("unchanged TOAST")
                                      : Tusk::tr("not sent");
}

Tone RowValuesModel::absenceTone(Cell::State state)
{
    return state == Cell::Null ? Tone::Special : state == Cell::Unchanged ? Tone::Warning : Tone::Muted;
}

QVariant RowValuesModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const EventDetail::ColumnValues &values = m_columns.at(index.row());
    const auto ifChanged = [&values](Tone tone) { return values.isChanged ? std::optional(tone) : std::nullopt; };
    if (index.column() == Before)
        return valueData(values.before, ifChanged(Tone::Danger), role);
    if (index.column() == After)
        return valueData(values.after, ifChanged(Tone::Good), role);
    if (index.column() == Type) {
        if (role == Qt::ForegroundRole)
            return Theme::color(Tone::Muted);
        return role == Qt::DisplayRole ? oneLine(values.column.typeWithModifier()) : QVariant();
    }
    if (role == Qt::FontRole && values.isChanged) {
        QFont font;
        font.setBold(true);
        return font;
    }
    const QString name = oneLine(values.column.name);
    return role != Qt::DisplayRole ? QVariant() : values.column.isKey ? Tusk::tr("%1 (key)").arg(name) : name;
}

QVariant RowValuesModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const QStringList titles = {Tusk::tr("Column"), Tusk::tr("Type"), Tusk::tr("Before"), Tusk::tr("After")};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace Tusk
