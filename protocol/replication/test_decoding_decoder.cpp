#include "protocol/replication/test_decoding_decoder.h"

#include "protocol/replication/time_text.h"

namespace Tusk {

bool TestDecodingDecoder::parse(const Record &record)
{
    static constexpr std::pair<std::string_view, EventKind> Ends[] = {
        {"COMMIT PREPARED ", EventKind::CommitPrepared},
        {"COMMIT", EventKind::Commit},
        {"PREPARE TRANSACTION ", EventKind::Prepare},
        {"ROLLBACK PREPARED ", EventKind::RollbackPrepared},
        {"committing streamed transaction", EventKind::StreamCommit},
        {"preparing streamed transaction", EventKind::StreamPrepare}};

    m_in = TextScanner(record.payload);
    if (m_in.accept("table ")) {
        readChange(record.lsn);
    } else if (m_in.accept("BEGIN")) {
        m_transaction = {.isOpen = true, .xid = readXid()};
        addEvent(EventKind::Begin, record.lsn);
    } else if (m_in.accept("message: transactional: ")) {
        readMessage(record.lsn);
    } else if (m_in.accept("opening a streamed block for transaction")) {
        m_transaction = {.isOpen = true, .isStreamed = true, .xid = readXid()};
        addEvent(EventKind::StreamStart, record.lsn);
    } else if (m_in.accept("closing a streamed block for transaction")) {
        addEvent(EventKind::StreamStop, record.lsn).xid = readXid();
    } else if (m_in.accept("aborting streamed (sub)transaction")) {
        addEvent(EventKind::StreamAbort, record.lsn).xid = readXid();
    } else {
        const auto *end = std::ranges::find_if(Ends, [this](const auto &each) { return m_in.accept(each.first); });
        if (end == std::end(Ends))
            return false; // Among these is each streamed change, of which the plugin tells nothing.
        readEnd(end->second, record.lsn);
    }
    return m_in.atEnd() && !m_in.failed();
}

quint32 TestDecodingDecoder::readXid()
{
    const bool isThere =
        m_in.accept(" TXN ") || m_in.accept(", txid ") || (!m_in.rest().starts_with(" (") && m_in.accept(" "));
    return isThere ? m_in.number<quint32>() : 0;
}

void TestDecodingDecoder::readEnd(EventKind kind, Lsn lsn)
{
    Event &event = addEvent(kind, lsn);
    event.endLsn = lsn;
    if (m_in.accept(" TXN '") || m_in.accept(" '") || m_in.accept("'"))
        event.name = readQuoted('\'');
    else if (m_in.accept(" TXN E'") || m_in.accept(" E'") || m_in.accept("E'"))
        event.name = undoubled(readQuoted('\''), '\\');
    event.xid = readXid();
    if (m_in.accept(" (at ")) {
        event.time = parseServerTime(m_in.takeUntil(")")).value_or(Timestamp());
        m_in.expect(")");
    }
}

void TestDecodingDecoder::readMessage(Lsn lsn)
{
    constexpr std::string_view SizeLabel = ", sz: ";
    Event &event = addEvent(EventKind::Message, lsn);
    event.transactional = m_in.number<int>() != 0;
    m_in.expect(" prefix: ");
    // The prefix may hold the label too; the real one is followed by the size of what is left.
    const std::string_view text = m_in.rest();
    for (size_t at = text.find(SizeLabel); at != std::string_view::npos; at = text.find(SizeLabel, at + 1)) {
        TextScanner tail(text.substr(at + SizeLabel.size()));
        const auto size = tail.number<size_t>();
        if (tail.accept(" content:") && tail.rest().size() == size) {
            event.name = toUtf8(text.substr(0, at));
            event.content = tail.rest();
            m_in.take(text.size());
            return;
        }
    }
    m_in.fail();
}

void TestDecodingDecoder::readChange(Lsn lsn)
{
    readTableName();
    m_row.beforeOmitsNulls = true;
    const EventKind kind = m_in.accept(": INSERT:")   ? EventKind::Insert
                           : m_in.accept(": UPDATE:") ? EventKind::Update
                           : m_in.accept(": DELETE:") ? EventKind::Delete
                                                      : EventKind::Truncate;
    if (kind == EventKind::Truncate) {
        readTruncate(lsn);
        return;
    }
    m_row.hasBefore = kind == EventKind::Delete ? !m_in.accept(" (no-tuple-data)") : m_in.accept(" old-key:");
    if (m_row.hasBefore)
        readCells(m_row.before);
    if (!m_in.accept(" (no-tuple-data)"))
        readCells(m_row.after);
    addRow(kind, lsn);
}

void TestDecodingDecoder::readTruncate(Lsn lsn)
{
    Event &event = addEvent(EventKind::Truncate, lsn);
    addTruncated(event);
    while (m_in.accept(", ")) {
        readTableName();
        addTruncated(event);
    }
    m_in.expect(": TRUNCATE:");
    event.restartIdentity = m_in.accept(" restart_seqs");
    event.cascade = m_in.accept(" cascade");
    m_in.accept(" (no-flags)");
}

void TestDecodingDecoder::readTableName()
{
    m_row.clear();
    m_row.schema = readName();
    m_in.expect(".");
    m_row.table = readName();
}

void TestDecodingDecoder::readCells(std::vector<NamedCell> &cells)
{
    while (!m_in.accept(" new-tuple:") && m_in.accept(" ")) {
        const std::string_view start = m_in.rest();
        NamedCell &cell = cells.emplace_back();
        cell.name = readName();
        cell.type = readType();
        cell.cell = readValue(cell.type);
        cell.source = m_in.since(start);
    }
}

std::string_view TestDecodingDecoder::readType()
{
    m_in.expect("[");
    const std::string_view start = m_in.rest();
    while (!m_in.atEnd() && !m_in.rest().starts_with("]:")) {
        if (m_in.take(1) == "\"")
            m_in.takeQuoted('"');
    }
    const std::string_view type = m_in.since(start);
    m_in.expect("]:");
    return toUtf8(type);
}

Cell TestDecodingDecoder::readValue(std::string_view type)
{
    if (m_in.accept("'") || m_in.accept("B'"))
        return {.state = Cell::Value, .text = readQuoted('\'')};
    const std::string_view word = m_in.takeUntil(" ");
    if (word == "null")
        return {.state = Cell::Null};
    if (word == "unchanged-toast-datum")
        return {.state = Cell::Unchanged};
    return {.state = Cell::Value, .text = type == "boolean" ? word.substr(0, 1) : word};
}

std::string_view TestDecodingDecoder::readName()
{
    return m_in.accept("\"") ? readQuoted('"') : m_in.takeUntil(".:,[");
}

std::string_view TestDecodingDecoder::readQuoted(char quote)
{
    return toUtf8(undoubled(m_in.takeQuoted(quote), quote));
}

std::string_view TestDecodingDecoder::undoubled(std::string_view inside, char doubled)
{
    if (inside.find(doubled) == std::string_view::npos)
        return inside;
    char *const text = allocate(inside.size());
    size_t size = 0;
    for (size_t at = 0; at < inside.size(); at += inside[at] == doubled ? 2 : 1)
        text[size++] = inside[at];
    return {text, size};
}

} // namespace Tusk
