#include "core/follow/row_trail.h"

#include "core/event/event_text.h"
#include "core/event/row_key.h"
#include "core/filter/comparison.h"
#include "core/text/escaping.h"
#include "protocol/base/text.h"

namespace Tusk {

Result<RowTrail> RowTrail::at(const CapturePtr &capture, qint64 event)
{
    RowTrail trail(capture);
    QList<MessageField> fields;
    TUSK_CHECK(trail.m_reader.inspect(event, fields, [&trail](qint64 number, const Record &record, const Event &found) {
        if (found.is(RowKinds)) {
            trail.chooseKey(found);
            Found start = trail.describe(number, record, found);
            trail.m_start = std::move(start.change);
            trail.m_oldKey = start.oldKey.empty() ? start.newKey : start.oldKey;
            trail.m_newKey = start.newKey.empty() ? start.oldKey : start.newKey;
        }
        return true;
    }));
    if (trail.m_table.empty())
        return fail(Error::Kind::Input, tr("Only an insert, update or delete has a row to follow."));

    TextBuffer title;
    appendPrintable(title, trail.m_schema + '.' + trail.m_table);
    if (trail.m_newKey.empty())
        return fail(Error::Kind::Refused,
                    tr("The stream does not say which columns are the key of %1.").arg(title.toQString()),
                    tr("If the table has a key and is newer than this watch, start the watch again. Or filter on a "
                       "value of the row, with Only this."));
    constexpr size_t LongestShown = 40;
    for (size_t index = 0; index < std::min<size_t>(trail.m_keyNames.size(), 4); ++index)
        appendPrintable(title << ' ',
                        trail.m_keyNames[index] + '=' + trail.m_newKey[index].value_or("NULL").substr(0, LongestShown));
    trail.m_title = title.toQString();
    return trail;
}

void RowTrail::chooseKey(const Event &event)
{
    const Relation &relation = *event.relation;
    const PluginSetup &plugin = m_reader.capture().source().plugin;
    m_schema = relation.schema;
    m_table = relation.name;
    std::vector<size_t> columns = keyColumns(relation, plugin);
    // With no key, a row is known by whatever is sent of the old one.
    const bool isFull = relation.identity == 'f' || plugin.factsOf(relation).identity == 'f';
    for (size_t index = 0, count = columns.empty() ? relation.columns.size() : 0; index < count; ++index) {
        if (isFull || (!event.before.empty() && event.before[index].isKnown()))
            columns.push_back(index);
    }
    for (const size_t column : columns)
        m_keyNames.push_back(relation.columns[column].name);
    bind(relation);
}

bool RowTrail::bind(const Relation &relation)
{
    if (std::exchange(m_boundSerial, relation.serial) == relation.serial)
        return !m_keyColumns.empty();
    m_keyColumns.clear();
    if (relation.name != m_table || relation.schema != m_schema)
        return false;
    for (const std::string &name : m_keyNames)
        m_keyColumns.push_back(std::ranges::find(relation.columns, name, &Column::name) - relation.columns.begin());
    if (std::ranges::count(m_keyColumns, relation.columns.size()) > 0)
        m_keyColumns.clear();
    return !m_keyColumns.empty();
}

RowTrail::Key RowTrail::keyOf(const Event &event, Cell (*cellOf)(const Event &, size_t)) const
{
    Key key;
    for (const size_t column : m_keyColumns) {
        const Cell cell = cellOf(event, column);
        if (!cell.isKnown())
            return {};
        key.push_back(cell.state == Cell::Null ? std::nullopt : std::optional<std::string>(cell.text));
    }
    return key;
}

bool RowTrail::touches(const Event &event, const Key &key)
{
    if (!event.is(RowKinds)) {
        return isLoss(event) || std::ranges::any_of(event.truncated, [this](const Relation *relation) {
                   return relation->name == m_table && relation->schema == m_schema;
               });
    }
    const auto has = [&](Cell (*cellOf)(const Event &, size_t)) {
        return std::ranges::equal(m_keyColumns, key, [&](size_t column, const std::optional<std::string> &value) {
            const Cell cell = cellOf(event, column);
            return value ? cell.state == Cell::Value && cell.text == *value : cell.state == Cell::Null;
        });
    };
    return bind(*event.relation) && (has(oldKeyCell) || has(newCell));
}

bool RowTrail::mayTouch(const Capture::Block &block, const Key &key)
{
    if (block.summary.kinds & kindMask(EventKind::Gap, EventKind::Truncate))
        return true;
    if (!(block.summary.tables & BlockSummary::nameBit(m_table)))
        return false;
    const Result<std::string_view> records = m_reader.records(block);
    const PluginSetup &plugin = m_reader.capture().source().plugin;
    return !records || std::ranges::all_of(key, [&](const std::optional<std::string> &value) {
        return !value || !plugin.sendsVerbatim(*value) || containsText(*records, *value);
    });
}

RowTrail::Found RowTrail::describe(qint64 number, const Record &record, const Event &event) const
{
    Found found{
        {number, event.kind, m_reader.capture().fateOf(number, event), event.xid, event.lsn, timeOf(record, event)}};
    if (event.is(RowKinds)) {
        found.change.columns = EventDetail::columnsOf(event);
        found.change.listsAllColumns =
            event.relation->oid != 0 || event.kind == EventKind::Insert ||
            (event.kind == EventKind::Update && m_reader.capture().source().plugin.name != "wal2json");
        found.oldKey = keyOf(event, oldKeyCell);
        found.newKey = keyOf(event, newCell);
    }
    found.change.gapReason = toQString(event.content);
    return found;
}

Status RowTrail::walk(Direction direction, const Visitor &visitor, const Context &context, const Progress &progress)
{
    const bool goesBack = direction == Direction::Back;
    const Capture &capture = m_reader.capture();
    const qsizetype first = capture.blockOf(m_start.number);
    const qsizetype end = goesBack ? -1 : capture.blockCount();
    // A change that was rolled back left the row under its old key.
    Key key = goesBack || m_start.fate != Capture::Fate::Stands ? m_oldKey : m_newKey;
    qint64 reached = m_start.number;

    for (qsizetype index = first; index != end;) {
        TUSK_CHECK(context.check());
        const Capture::Block block = capture.block(index);
        std::vector<Found> inBlock;
        if (mayTouch(block, key)) {
            m_reader.visit(block, [&](qint64 number, const Record &record, const Event &event) {
                if ((goesBack ? number < reached : number > reached) && touches(event, key))
                    inBlock.push_back(describe(number, record, event));
                return !goesBack || number < reached;
            });
        }
        if (goesBack)
            std::ranges::reverse(inBlock);

        bool hasNewKey = false;
        for (auto found = inBlock.begin(); found != inBlock.end() && !hasNewKey; ++found) {
            const Key &nearKey = goesBack ? found->newKey : found->oldKey;
            const Key &farKey = goesBack ? found->oldKey : found->newKey;
            const bool isSameRow = nearKey == key;
            hasNewKey = isSameRow && !farKey.empty() && farKey != key && found->change.fate == Capture::Fate::Stands;
            if (hasNewKey)
                key = farKey;
            reached = found->change.number;
            if (!visitor(std::move(found->change), isSameRow))
                return {};
        }
        if (!hasNewKey) // Otherwise the rest of this block is searched again.
            index += goesBack ? -1 : 1;
        if (progress)
            progress(double(index - first) / double(end - first));
    }
    return {};
}

} // namespace Tusk
