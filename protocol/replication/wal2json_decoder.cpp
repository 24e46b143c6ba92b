#include "protocol/replication/wal2json_decoder.h"

#include "protocol/base/text.h"
#include "protocol/replication/time_text.h"

namespace Tusk {
namespace {

constexpr std::string_view JsonSpace = " \t\r\n";
constexpr std::string_view LoneMessageStart[] = {"{", R"("kind":)", R"("message",)", R"("transactional":)", "false"};

Lsn lsnFrom(std::string_view text)
{
    return text.empty() ? Lsn() : Lsn::parse(toQString(text)).value_or(Lsn());
}

/// The plugin escapes only ASCII characters.
char readEscaped(TextScanner &in)
{
    constexpr std::string_view Letters = "bfnrt";
    const char letter = in.peek();
    in.take(1);
    if (letter != 'u')
        return Letters.find(letter) == std::string_view::npos ? letter : "\b\f\n\r\t"[Letters.find(letter)];
    const std::string_view digits = in.take(4);
    unsigned code = 0x80;
    std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
    if (code >= 0x80)
        in.fail();
    return char(code);
}

} // namespace

bool Wal2JsonDecoder::parse(const Record &record)
{
    m_in = TextScanner(record.payload);
    acceptToken(",");
    if (acceptToken("]")) { // The last piece of a transaction that is written in chunks.
        acceptToken("}");
        addEvent(EventKind::Commit, record.lsn).endLsn = record.lsn;
    } else {
        readObject(record.lsn, false);
    }
    m_in.skip(JsonSpace);
    return m_in.atEnd() && !m_in.failed();
}

bool Wal2JsonDecoder::acceptToken(std::string_view token)
{
    if (m_in.peek() <= ' ')
        m_in.skip(JsonSpace);
    return m_in.accept(token);
}

template <typename Read>
void Wal2JsonDecoder::forEachMember(Read read)
{
    if (!acceptToken("{"))
        m_in.fail();
    while (!m_in.atEnd() && !acceptToken("}")) {
        const std::string_view key = readString();
        acceptToken(":");
        read(key);
        acceptToken(",");
    }
}

template <typename Read>
void Wal2JsonDecoder::forEachElement(Read read)
{
    if (!acceptToken("["))
        m_in.fail();
    while (!m_in.failed() && !acceptToken("]")) {
        const size_t left = m_in.rest().size();
        read();
        acceptToken(",");
        if (m_in.rest().size() == left)
            m_in.fail();
    }
}

void Wal2JsonDecoder::readObject(Lsn lsn, bool isNested)
{
    const std::string_view start = m_in.rest();
    Members members;
    bool isTransaction = false;
    m_row.clear();
    forEachMember([&](std::string_view key) {
        if (key == "change" && !isNested) {
            isTransaction = true;
            readChanges(members, lsn);
        } else {
            readMember(key, members);
        }
    });
    if (!isTransaction && !m_in.since(start).ends_with('}'))
        m_in.fail();
    if (!isTransaction && !m_in.failed())
        addAction(members, lsn, isNested ? m_in.since(start) : std::string_view());
}

void Wal2JsonDecoder::readChanges(const Members &members, Lsn lsn)
{
    if (!acceptToken("["))
        m_in.fail();
    acceptToken(",");
    // A message outside any transaction comes wrapped like one.
    const TextScanner start = m_in;
    const bool isLoneMessage =
        std::ranges::all_of(LoneMessageStart, [this](std::string_view token) { return acceptToken(token); });
    m_in = start;
    if (!isLoneMessage)
        begin(members, lsn).source = m_in.since(m_payload);
    m_in.skip(JsonSpace);
    if (m_in.atEnd()) // The first piece of a transaction that is written in chunks.
        return;
    while (!m_in.failed() && !acceptToken("]")) {
        readObject(isLoneMessage ? lsn : Lsn(), true); // Format 1 gives a change no position of its own.
        acceptToken(",");
    }
    if (!isLoneMessage) {
        Event &commit = addEvent(EventKind::Commit, members.nextLsn);
        commit.endLsn = members.nextLsn;
        commit.source = m_payload.substr(m_in.since(m_payload).size() - 1);
    }
}

void Wal2JsonDecoder::readMember(std::string_view key, Members &members)
{
    if (key == "columns") {
        readColumnObjects(m_row.after);
    } else if (key == "identity") {
        m_row.hasBefore = true;
        readColumnObjects(m_row.before);
    } else if (key.starts_with("column")) {
        readColumnArray(key, m_row.after);
    } else if (key == "oldkeys") {
        m_row.hasBefore = m_row.beforeOmitsNulls = true;
        forEachMember([this](std::string_view part) { readColumnArray(part, m_row.before); });
    } else if (key == "pk") {
        readKey();
    } else {
        const std::string_view value = readScalar();
        if (key == "action" || key == "kind")
            members.action = value;
        else if (key == "schema")
            m_row.schema = value;
        else if (key == "table")
            m_row.table = value;
        else if (key == "xid")
            members.xid = TextScanner(value).number<quint32>();
        else if (key == "timestamp" && (members.action.empty() || members.action == "B"))
            members.time = parseServerTime(value).value_or(Timestamp());
        else if (key == "lsn" && (members.action == "B" || members.action == "C"))
            members.lsn = lsnFrom(value);
        else if (key == "nextlsn")
            members.nextLsn = lsnFrom(value);
        else if (key == "origin" && value != "0")
            members.origin = value;
        else if (key == "transactional")
            members.transactional = value == "true";
        else if (key == "prefix")
            members.prefix = value;
        else if (key == "content")
            members.content = value;
    }
}

Event &Wal2JsonDecoder::begin(const Members &members, Lsn lsn)
{
    m_transaction = {.isOpen = true, .xid = members.xid, .time = members.time, .origin = std::string(members.origin)};
    Event &event = addEvent(EventKind::Begin, lsn);
    event.finalLsn = members.lsn;
    return event;
}

void Wal2JsonDecoder::addAction(const Members &members, Lsn lsn, std::string_view source)
{
    // Format 2 has a letter for each action, and format 1 a word that starts with it.
    switch (members.action.empty() ? 0 : members.action.front() & ~0x20) {
    case 'B': begin(members, lsn); break;
    case 'C': addEvent(EventKind::Commit, members.lsn ? members.lsn : lsn).endLsn = lsn; break;
    case 'I': addRow(EventKind::Insert, lsn).source = source; break;
    case 'U': addRow(EventKind::Update, lsn).source = source; break;
    case 'D': addRow(EventKind::Delete, lsn).source = source; break;
    case 'T':
        if (source.empty())
            addTruncated(addEvent(EventKind::Truncate, lsn));
        else
            m_in.fail();
        break;
    case 'M': {
        Event &event = addEvent(EventKind::Message, lsn);
        event.transactional = members.transactional;
        event.name = members.prefix;
        event.content = members.content;
        event.source = source;
        break;
    }
    default: m_in.fail();
    }
}

void Wal2JsonDecoder::readColumnObjects(std::vector<NamedCell> &cells)
{
    forEachElement([&] {
        NamedCell &cell = cells.emplace_back();
        cell.source = m_in.rest().substr(0, 0);
        forEachMember([&](std::string_view key) {
            if (key == "name")
                cell.name = readString();
            else if (key == "type")
                cell.type = readTypeName();
            else if (key == "value")
                readCell(cell);
            else
                readScalar();
        });
    });
}

void Wal2JsonDecoder::readColumnArray(std::string_view key, std::vector<NamedCell> &cells)
{
    size_t index = 0;
    forEachElement([&] {
        if (index == cells.size())
            cells.push_back({.source = m_in.rest().substr(0, 0)});
        NamedCell &cell = cells[index++];
        if (key.ends_with("names"))
            cell.name = readString();
        else if (key.ends_with("types"))
            cell.type = readTypeName();
        else if (key.ends_with("values"))
            readCell(cell);
        else
            readScalar();
    });
}

void Wal2JsonDecoder::readKey()
{
    const auto readPart = [this](std::string_view key) {
        if (key == "name" || key == "pknames")
            m_row.key.push_back(readString());
        else if (key == "type" || key == "pktypes")
            readTypeName();
        else
            readScalar();
    };
    m_in.skip(JsonSpace);
    if (m_in.peek() == '[')
        forEachElement([&] { forEachMember(readPart); });
    else
        forEachMember([&](std::string_view key) { forEachElement([&] { readPart(key); }); });
}

void Wal2JsonDecoder::readCell(NamedCell &named)
{
    const std::string_view start = m_in.rest();
    std::string_view text = readScalar();
    named.source = m_in.since(start);
    if (!named.source.ends_with('"')) {
        if (text == "true" || text == "false")
            text = text.substr(0, 1);
        named.cell = text == "null" ? Cell{.state = Cell::Null} : Cell{.state = Cell::Value, .text = text};
        return;
    }
    if (named.type == "bytea") { // The plugin cuts off the \x.
        char *const whole = allocate(text.size() + 2);
        text.copy(whole + std::string_view("\\x").copy(whole, 2), text.size());
        text = {whole, text.size() + 2};
    }
    named.cell = {.state = Cell::Value, .text = text};
}

std::string_view Wal2JsonDecoder::readString()
{
    if (!acceptToken("\""))
        m_in.fail();
    const std::string_view rest = m_in.rest();
    size_t end = 0;
    bool hasEscapes = false;
    for (; end < rest.size() && rest[end] != '"'; end += rest[end] == '\\' ? 2 : 1)
        hasEscapes = hasEscapes || rest[end] == '\\';
    const std::string_view written = m_in.take(end);
    m_in.expect("\"");
    if (!hasEscapes)
        return toUtf8(written);

    char *const text = allocate(written.size());
    size_t size = 0;
    TextScanner in(written);
    while (!in.atEnd())
        text[size++] = in.accept("\\") ? readEscaped(in) : in.take(1).front();
    if (in.failed())
        m_in.fail();
    return toUtf8({text, size});
}

std::string_view Wal2JsonDecoder::readTypeName()
{
    m_in.skip(JsonSpace);
    const TextScanner start = m_in;
    const std::string_view name = readString();
    if (std::string_view(",]} \t\n").find(m_in.peek()) != std::string_view::npos && !m_in.failed())
        return name;
    // It is the type's quoted SQL name, with no escaping.
    for (m_in = start; !m_in.atEnd() && std::string_view(",]}").find(m_in.peek()) == std::string_view::npos;) {
        if (m_in.take(1) == "\"")
            m_in.takeQuoted('"');
    }
    return toUtf8(m_in.since(start.rest()));
}

std::string_view Wal2JsonDecoder::readScalar()
{
    m_in.skip(JsonSpace);
    if (m_in.peek() == '"')
        return readString();
    if (m_in.peek() != '[' && m_in.peek() != '{') {
        const std::string_view word = m_in.takeUntil(",]} \t\r\n");
        if (word.empty())
            m_in.fail();
        return word;
    }
    qint64 depth = 0;
    do {
        m_in.takeUntil("[]{}\"");
        if (m_in.peek() == '"')
            readString();
        else
            depth += m_in.take(1).find_first_of("[{") == 0 ? 1 : -1;
    } while (depth > 0 && !m_in.atEnd());
    return {};
}

} // namespace Tusk
