#include "core/event/json_lines_format.h"

#include "core/text/escaping.h"

namespace Tusk {
namespace {

using ColumnKeys = std::vector<std::string>;

void writeLsn(std::string_view key, Lsn lsn, TextBuffer &out)
{
    if (lsn)
        (out << ",\"" << key << "\":\"").write(lsn) << '"';
}

void writeNumber(std::string_view key, qint64 number, TextBuffer &out)
{
    if (number != 0)
        (out << ",\"" << key << "\":").number(number);
}

void writeFlag(std::string_view key, bool flag, TextBuffer &out)
{
    out << ",\"" << key << (flag ? "\":true" : "\":false");
}

void writeText(std::string_view key, std::string_view text, TextBuffer &out)
{
    appendJsonString(out << ",\"" << key << "\":", text);
}

/// Text under `key`, or what is not UTF-8 in hex under `key_hex`.
void writeBytes(std::string_view key, std::string_view bytes, TextBuffer &out)
{
    if (isUtf8(bytes)) {
        writeText(key, bytes, out);
        return;
    }
    appendHex(out << ",\"" << key << "_hex\":\"", bytes);
    out << '"';
}

/// False if a value was not UTF-8.
bool writeCells(std::string_view opening, std::span<const Cell> cells, const ColumnKeys &keys, TextBuffer &out)
{
    bool isExact = true;
    out << opening;
    const size_t start = out.size();
    for (size_t index = 0; index < cells.size(); ++index) {
        if (cells[index].state == Cell::Value)
            isExact = appendJsonString(out << keys[index], cells[index].text) && isExact;
        else if (cells[index].state == Cell::Null)
            out << keys[index] << "null";
        else
            continue;
        out << ',';
    }
    out.truncate(std::max(start, out.size() - 1));
    out << '}';
    return isExact;
}

void writeExactBytes(std::string_view opening, std::span<const Cell> cells, const ColumnKeys &keys, TextBuffer &out)
{
    for (size_t index = 0; index < cells.size(); ++index) {
        if (isUtf8(cells[index].text))
            continue;
        appendHex(out << std::exchange(opening, ",") << keys[index] << '"', cells[index].text);
        out << '"';
    }
    out << '}';
}

template <typename Predicate>
void writeColumnList(std::string_view opening, const Event &event, const ColumnKeys &keys, TextBuffer &out,
                     Predicate isListed)
{
    const std::span<const Cell> cells = event.after.empty() ? event.before : event.after;
    const size_t start = out.size();
    for (size_t index = 0; index < cells.size(); ++index) {
        if (isListed(cells[index]) || (!event.before.empty() && isListed(event.before[index]))) [[unlikely]]
            out << std::exchange(opening, ",") << std::string_view(keys[index]).substr(0, keys[index].size() - 1);
    }
    if (out.size() > start)
        out << ']';
}

} // namespace

// Inlined, the many short literals become single stores.
[[gnu::flatten]] Status JsonLinesFormat::write(const Record &, const Event &event, TextBuffer &out)
{
    out << "{\"kind\":\"" << kindName(event.kind) << '"';
    if (!event.is(DefinitionKinds))
        writeLsn("lsn", event.lsn, out);
    if (!event.is(DefinitionKinds) || event.isStreamed) {
        writeNumber("xid", event.xid, out);
        writeNumber("subxid", event.subXid, out);
    }

    switch (event.kind) {
    case EventKind::Insert:
    case EventKind::Update:
    case EventKind::Delete: writeRow(event, out); break;
    case EventKind::Relation: writeRelation(*event.relation, out); break;
    case EventKind::Truncate: writeTruncate(event, out); break;
    case EventKind::Type:
        writeNumber("oid", event.id, out);
        writeText("schema", event.content, out);
        writeText("name", event.name, out);
        break;
    case EventKind::Origin:
        writeText("origin", event.origin, out);
        writeLsn("origin_lsn", event.finalLsn, out);
        break;
    case EventKind::Message:
        writeFlag("transactional", event.transactional, out);
        writeText("prefix", event.name, out);
        writeBytes("content", event.content, out);
        break;
    case EventKind::Raw: writeBytes("content", event.content, out); break;
    case EventKind::Notify:
        writeTime("time", event.time, out);
        writeText("channel", event.name, out);
        writeNumber("pid", event.id, out);
        writeBytes("payload", event.content, out);
        if (event.recovered)
            writeFlag("recovered", true, out);
        break;
    case EventKind::Gap:
        writeLsn("end_lsn", event.endLsn, out);
        writeTime("since", event.since, out);
        writeTime("time", event.time, out);
        writeText("reason", event.content, out);
        break;
    case EventKind::StreamStart: writeFlag("first_segment", event.firstSegment, out); break;
    case EventKind::StreamStop: break;
    case EventKind::StreamAbort:
        writeTime("time", event.time, out);
        if (event.superseded)
            writeFlag("superseded", true, out);
        break;
    default:
        writeLsn(event.kind == EventKind::RollbackPrepared ? "prepare_end_lsn" : "final_lsn", event.finalLsn, out);
        writeLsn("end_lsn", event.endLsn, out);
        writeTime("prepare_time", event.since, out);
        writeTime("time", event.time, out);
        if (!event.is(kindMask(EventKind::Begin, EventKind::Commit, EventKind::StreamCommit)))
            writeText("gid", event.name, out);
    }
    out << "}\n";
    return {};
}

const JsonLinesFormat::Names &JsonLinesFormat::namesOf(const Relation &relation)
{
    constexpr size_t MostKept = 20'000;
    if (const auto found = m_names.find(relation.serial); found != m_names.end())
        return found->second;
    if (m_names.size() >= MostKept)
        m_names.clear();

    Names &names = m_names[relation.serial];
    TextBuffer text;
    appendJsonString(text << "\"schema\":", relation.schema);
    writeText("table", relation.name, text);
    names.table = text.view();
    for (const Column &column : relation.columns) {
        text.clear();
        appendJsonString(text, column.name);
        names.columns.emplace_back((text << ':').view());
    }
    return names;
}

void JsonLinesFormat::writeRow(const Event &event, TextBuffer &out)
{
    const Names &names = namesOf(*event.relation);
    out << ',' << names.table;
    if (!event.before.empty() && !writeCells(",\"before\":{", event.before, names.columns, out))
        writeExactBytes(",\"before_hex\":{", event.before, names.columns, out);
    if (event.kind != EventKind::Delete && !writeCells(",\"after\":{", event.after, names.columns, out))
        writeExactBytes(",\"after_hex\":{", event.after, names.columns, out);
    writeColumnList(",\"unchanged\":[", event, names.columns, out,
                    [](const Cell &cell) { return cell.state == Cell::Unchanged; });
    writeColumnList(",\"undecoded\":[", event, names.columns, out, [](const Cell &cell) { return cell.isUndecoded; });
}

void JsonLinesFormat::writeRelation(const Relation &relation, TextBuffer &out)
{
    out << ',' << namesOf(relation).table;
    writeNumber("oid", relation.oid, out);
    writeText("identity", relation.identityName(), out);
    out << ",\"columns\":[";
    for (const Column &column : relation.columns) {
        appendJsonString(out << (&column == relation.columns.data() ? "" : ",") << "{\"name\":", column.name);
        writeText("type", column.typeWithModifier(), out);
        writeFlag("key", column.isKey, out);
        out << '}';
    }
    out << ']';
}

void JsonLinesFormat::writeTruncate(const Event &event, TextBuffer &out)
{
    out << ",\"tables\":[";
    for (const Relation *const &relation : event.truncated)
        out << (&relation == event.truncated.data() ? "{" : ",{") << namesOf(*relation).table << '}';
    out << ']';
    writeFlag("cascade", event.cascade, out);
    writeFlag("restart_identity", event.restartIdentity, out);
}

void JsonLinesFormat::writeTime(std::string_view key, Timestamp time, TextBuffer &out)
{
    if (!time)
        return;
    if (std::exchange(m_lastTime, time) != time) {
        m_lastTimeText.clear();
        m_lastTimeText.write(time);
    }
    out << ",\"" << key << "\":\"" << m_lastTimeText.view() << '"';
}

} // namespace Tusk
