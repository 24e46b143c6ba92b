#include "protocol/replication/text_decoder.h"

#include "protocol/base/text.h"

#include <unicode/ucnv.h>

namespace Tusk {
namespace {

bool needsConversion(const QString &encoding)
{
    return encoding != "UTF8" && encoding != "SQL_ASCII" && !encoding.isEmpty();
}

/// ICU lacks the first two of these, and for the others has IBM's tables, which differ from PostgreSQL's.
std::unique_ptr<Platform::SystemCharset> openSystemCharset(const QString &encoding)
{
    static const QMap<QString, const char *> names = {{"LATIN10", "ISO-8859-16"},
                                                      {"EUC_JIS_2004", "EUC-JISX0213"},
                                                      {"EUC_CN", "EUC-CN"},
                                                      {"EUC_KR", "EUC-KR"},
                                                      {"WIN866", "CP866"}};
    const char *name = names.value(encoding);
    return name ? Platform::SystemCharset::open(name) : nullptr;
}

UConverter *openConverter(QString encoding)
{
    if (!needsConversion(encoding))
        return nullptr;
    // To ICU, cp874 is IBM's code page, which lacks the euro sign and the punctuation of Microsoft's.
    encoding.replace("WIN874", "windows-874").replace("WIN", "cp").replace("LATIN7", "ISO-8859-13");
    UErrorCode status = U_ZERO_ERROR;
    return ucnv_open(qPrintable(encoding), &status);
}

Column columnNamed(std::string_view name, std::string_view type)
{
    Column column{std::string(name), std::string(type)};
    const size_t opening = column.type.find('(');
    if (const size_t closing = column.type.find(')', opening); closing != std::string::npos)
        column.type.erase(opening, closing + 1 - opening);
    return column;
}

bool isAmong(const std::vector<std::string> &names, std::string_view name)
{
    return std::ranges::find(names, name) != names.end();
}

} // namespace

void TextDecoder::RowText::clear()
{
    schema = table = {};
    before.clear();
    after.clear();
    key.clear();
    hasBefore = beforeOmitsNulls = false;
}

TextDecoder::TextDecoder(PluginSetup setup)
    : m_setup(std::move(setup)), m_converter(openConverter(m_setup.databaseEncoding), ucnv_close),
      m_charset(openSystemCharset(m_setup.databaseEncoding))
{}

bool TextDecoder::canRead(const QString &encoding)
{
    return !needsConversion(encoding) || openSystemCharset(encoding) ||
           decltype(m_converter)(openConverter(encoding), ucnv_close);
}

Result<Events> TextDecoder::decodeMessage(const Record &record)
{
    constexpr size_t MostShapes = 20'000;
    if (m_shapes.size() > MostShapes)
        m_shapes.clear();
    m_arena.release();
    m_events.clear();
    m_payload = record.payload;
    if (!parse(record))
        return Decoder::decodeMessage(record);
    if (m_trace && m_trace->isEmpty())
        TUSK_CHECK(Decoder::decodeMessage(record));
    return m_events;
}

Event &TextDecoder::addEvent(EventKind kind, Lsn lsn)
{
    Event &event = m_events.emplace_back(startEvent(kind, lsn));
    if (event.is(ClosingKinds))
        m_transaction.isOpen = false;
    return event;
}

Event &TextDecoder::addRow(EventKind kind, Lsn lsn)
{
    const Shape &shape = shapeOfRow();
    const size_t count = shape.relation->columns.size();
    Event &event = addEvent(kind, lsn);
    event.relation = shape.relation.get();
    if (m_row.hasBefore) {
        const std::span<Cell> cells = newCells(count, shape.missingBefore);
        for (size_t index = 0; index < m_row.before.size(); ++index)
            cells[shape.beforeColumns[index]] = m_row.before[index].cell;
        event.before = cells;
        event.beforeIsKey = shape.beforeIsKey;
    }
    if (kind != EventKind::Delete) {
        // Only an unchanged TOAST value can be in the old row and missing from the new.
        const std::span<Cell> cells = newCells(count, Cell::Unchanged);
        std::ranges::transform(m_row.after, cells.begin(), &NamedCell::cell);
        event.after = cells;
    }
    if (m_trace) [[unlikely]] {
        trace(tr("Old row"), m_row.before);
        trace(tr("New row"), m_row.after);
    }
    return event;
}

void TextDecoder::addTruncated(Event &event)
{
    m_truncated.resize(event.truncated.size());
    m_truncated.push_back(shapeOfRow().relation.get());
    event.truncated = m_truncated;
}

const TextDecoder::Shape &TextDecoder::shapeOfRow()
{
    m_signature.assign(1, char(m_row.hasBefore + 2 * m_row.beforeOmitsNulls));
    const auto add = [this](std::string_view text) { m_signature.append(text).push_back('\0'); };
    add(m_row.schema);
    add(m_row.table);
    for (const std::vector<NamedCell> *cells : {&m_row.before, &m_row.after}) {
        for (const NamedCell &cell : *cells) {
            add(cell.name);
            add(cell.type);
        }
        add({});
    }
    std::ranges::for_each(m_row.key, add);
    const auto found = m_shapes.find(m_signature);
    return found != m_shapes.end() ? found->second : m_shapes[m_signature] = makeShape();
}

TextDecoder::Shape TextDecoder::makeShape() const
{
    Shape shape{std::make_shared<Relation>()};
    Relation &relation = *shape.relation;
    relation.schema = m_row.schema;
    relation.name = m_row.table;
    const TableFacts &facts = m_setup.factsOf(relation);
    const std::vector<std::string> key =
        m_row.key.empty() ? facts.key : std::vector<std::string>(m_row.key.begin(), m_row.key.end());

    // The identity may have been another when the row was written, so the row itself must bear the catalog out.
    const auto isOutsideKey = [&key](const NamedCell &cell) { return !isAmong(key, cell.name); };
    const bool isFull =
        m_row.hasBefore && facts.identity == 'f' && (key.empty() || std::ranges::any_of(m_row.before, isOutsideKey));
    if (isFull && m_row.beforeOmitsNulls) {
        shape.missingBefore = Cell::Null;
        if (m_row.after.empty())
            relation.columns = facts.columns;
    }
    for (const NamedCell &cell : m_row.after)
        relation.columns.push_back(columnNamed(cell.name, cell.type));
    for (const NamedCell &cell : m_row.before) {
        shape.beforeColumns.push_back(std::ranges::find(relation.columns, cell.name, &Column::name) -
                                      relation.columns.begin());
        relation.columns.resize(std::max(relation.columns.size(), shape.beforeColumns.back() + 1));
        relation.columns[shape.beforeColumns.back()] = columnNamed(cell.name, cell.type);
    }
    shape.beforeIsKey = !isFull && (m_row.after.empty() || m_row.before.size() < relation.columns.size());

    const auto isInKey = [&key](const Column &column) { return isAmong(key, column.name); };
    const bool hasWholeKey = size_t(std::ranges::count_if(relation.columns, isInKey)) == key.size();
    for (Column &column : relation.columns)
        column.isKey = hasWholeKey && isInKey(column);
    return shape;
}

std::span<Cell> TextDecoder::newCells(size_t count, Cell::State state)
{
    Cell *cells = std::pmr::polymorphic_allocator<Cell>(&m_arena).allocate(count + 1);
    std::uninitialized_fill_n(cells, count, Cell{.state = state});
    return {cells, count};
}

std::string_view TextDecoder::convert(std::string_view text)
{
    constexpr size_t MostBytesPerByte = 3;
    const size_t room = std::min<size_t>(text.size() * MostBytesPerByte, INT_MAX);
    char *converted = allocate(room);
    UErrorCode status = U_ZERO_ERROR;
    const int size =
        ucnv_toAlgorithmic(UCNV_UTF8, m_converter.get(), converted, int(room), text.data(), int(text.size()), &status);
    return U_SUCCESS(status) ? std::string_view(converted, size) : text;
}

std::string_view TextDecoder::convertBySystem(std::string_view text)
{
    if (std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; }))
        return text;
    std::optional<QByteArray> converted = m_charset->toUtf8(text);
    if (!converted)
        return text;
    if (m_setup.databaseEncoding == u"EUC_JIS_2004") // PostgreSQL takes the overline and the yen sign as narrow.
        converted->replace("\uffe3", "\u203e").replace("\uffe5", "\u00a5");
    char *const kept = allocate(converted->size());
    return {kept, viewOf(*converted).copy(kept, converted->size())};
}

void TextDecoder::trace(const QString &heading, const std::vector<NamedCell> &cells)
{
    constexpr qsizetype MostFields = 20'000;
    constexpr size_t LongestValue = 500;
    if (cells.empty() || m_trace->size() > MostFields)
        return;
    const auto offsetOf = [this](const NamedCell &cell) { return qsizetype(cell.source.data() - m_payload.data()); };
    const qsizetype start = offsetOf(cells.front());
    m_trace->append({heading, toQString(m_row.table), start,
                     offsetOf(cells.back()) + qsizetype(cells.back().source.size()) - start});
    for (const NamedCell &cell : cells)
        m_trace->append({toQString(cell.name), toQString(cell.source.substr(0, LongestValue)), offsetOf(cell),
                         qsizetype(cell.source.size()), 1});
}

} // namespace Tusk
