#include "core/follow/row_history.h"

#include "core/text/escaping.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

using Values = EventDetail::ColumnValues;

bool hasOldRow(EventKind kind)
{
    return kind == EventKind::Update || kind == EventKind::Delete;
}

bool haveSameColumns(const RowChange &one, const RowChange &other)
{
    const auto isSame = [](const Values &a, const Values &b) {
        return a.column.name == b.column.name && a.column.typeWithModifier() == b.column.typeWithModifier();
    };
    if (one.listsAllColumns && other.listsAllColumns)
        return std::ranges::equal(one.columns, other.columns, isSame);
    return std::ranges::all_of(one.columns, [&](const Values &values) {
        const auto found =
            std::ranges::find(other.columns, values.column.name, [](const Values &each) { return each.column.name; });
        return found == other.columns.end() ? !other.listsAllColumns : isSame(values, *found);
    });
}

/// Fills in what `earlier`, the row's previous change, knows. False if no change before that can tell more.
bool recallFrom(RowChange &change, const RowChange &earlier, bool isSameRow)
{
    if (earlier.fate != Capture::Fate::Stands) // Within its own transaction it did count, so older values are stale.
        return earlier.xid != change.xid || change.fate == Capture::Fate::Stands;
    if (!isSameRow || earlier.columns.isEmpty() || !haveSameColumns(change, earlier))
        return false;
    for (qsizetype index = 0; index < earlier.columns.size(); ++index) {
        const Values &source = earlier.columns[index];
        auto target = change.columns.begin() + std::min(index, change.columns.size());
        if (target == change.columns.end() || target->column.name != source.column.name)
            target = std::ranges::find(change.columns, source.column.name,
                                       [](const Values &each) { return each.column.name; });
        if (target == change.columns.end())
            target = change.columns.insert(std::min(index, change.columns.size()), {source.column});
        EventDetail::Value value = source.after.state == Cell::Unchanged ? source.before : source.after;
        if (target->before.isKnown() || !value.isKnown())
            continue;
        if (!value.isRecalled())
            value = {value.state, value.text, earlier.number, earlier.lsn};
        target->before = value;
        if (target->after.state == Cell::Unchanged)
            target->after = value;
        target->isChanged =
            target->after.isKnown() && (value.state != target->after.state || value.text != target->after.text);
    }
    change.listsAllColumns = change.listsAllColumns || earlier.listsAllColumns;
    return earlier.kind == EventKind::Update &&
           (!change.listsAllColumns ||
            std::ranges::any_of(change.columns, [](const Values &each) { return !each.before.isKnown(); }));
}

QString shortText(const EventDetail::Value &value)
{
    constexpr qsizetype Longest = 60;
    if (value.state != Cell::Value)
        return value.state == Cell::Null ? "NULL" : "?";
    TextBuffer printable;
    appendPrintable(printable, viewOf(value.text).substr(0, 4 * Longest + 4));
    const QString text = printable.toQString();
    const bool needsQuotes = text.isEmpty() || text == "NULL" || text == "?";
    return text.size() > Longest ? text.first(Longest) + "…" : needsQuotes ? '\'' + text + '\'' : text;
}

} // namespace

Result<RowHistory> RowHistory::read(const CapturePtr &capture, qint64 event, const Context &context,
                                    const Progress &progress)
{
    constexpr qint64 MostBytes = 128 << 20;
    TUSK_TRY(trail, RowTrail::at(capture, event));
    RowHistory history{trail.title(), {trail.start()}};
    // Between each change and the next: whether the first left the row that the second found.
    QList<bool> links;
    for (const RowTrail::Direction direction : {RowTrail::Direction::Back, RowTrail::Direction::Forward}) {
        const bool goesBack = direction == RowTrail::Direction::Back;
        qsizetype count = 0;
        qint64 bytes = 0;
        const auto add = [&](RowChange change, bool isSameRow) {
            if (++count > MostChanges || bytes > MostBytes)
                return !(history.isShortened = true);
            for (const Values &values : change.columns)
                bytes += qint64(sizeof values) + values.before.text.size() + values.after.text.size();
            history.changes.insert(goesBack ? 0 : history.changes.size(), std::move(change));
            links.insert(goesBack ? 0 : links.size(), isSameRow);
            return true;
        };
        TUSK_CHECK(trail.walk(direction, add, context, [&](double part) {
            if (progress)
                progress((part + (goesBack ? 0 : 1)) / 2);
        }));
    }

    for (qsizetype index = 1; index < history.changes.size() && capture->source().subset.isEmpty(); ++index) {
        RowChange &change = history.changes[index];
        // The change before has been filled in already, so only those that were rolled back are looked past.
        for (qsizetype earlier = index - 1; hasOldRow(change.kind) && earlier >= 0; --earlier) {
            const RowChange &source = history.changes[earlier];
            if (!recallFrom(change, source, links[earlier] && links[index - 1] && source.kind != EventKind::Delete) ||
                source.fate == Capture::Fate::Stands)
                break;
        }
    }
    return history;
}

QString describeChange(const RowChange &change)
{
    QStringList parts;
    for (const Values &values : change.columns) {
        const QString name = printableLines(toQString(values.column.name));
        if (change.kind != EventKind::Update) {
            if (const EventDetail::Value &value = change.kind == EventKind::Insert ? values.after : values.before;
                value.isKnown())
                parts.append(name + '=' + shortText(value));
        } else if (values.isChanged || (!values.before.isKnown() && values.after.isKnown() && !values.column.isKey)) {
            parts.append(name + ": " + shortText(values.before) + (values.before.isRecalled() ? "* → " : " → ") +
                         shortText(values.after));
        }
    }
    if (change.kind == EventKind::Gap)
        return change.gapReason;
    if (change.kind == EventKind::Truncate)
        return tr("The whole table was emptied.");
    return parts.isEmpty() ? tr("Nothing changed.") : parts.join(change.kind == EventKind::Update ? "; " : " ");
}

bool lacksValues(const EventDetail &detail)
{
    return hasOldRow(detail.kind) && std::ranges::any_of(detail.columns, [&detail](const Values &each) {
               return !each.before.isKnown() || (each.column.typeOid == 0 && detail.kind == EventKind::Delete);
           });
}

Result<QList<EventDetail::ColumnValues>> recallValues(const CapturePtr &capture, qint64 event, const Context &context)
{
    TUSK_TRY(trail, RowTrail::at(capture, event));
    RowChange change = trail.start();
    if (hasOldRow(change.kind) && capture->source().subset.isEmpty()) {
        const auto recall = [&change](const RowChange &earlier, bool isSameRow) {
            return recallFrom(change, earlier, isSameRow);
        };
        TUSK_CHECK(trail.walk(RowTrail::Direction::Back, recall, context));
    }
    return change.columns;
}

} // namespace Tusk
