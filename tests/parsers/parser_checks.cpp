#include "tests/parsers/parser_checks.h"

#include "core/capture/capture_reader.h"
#include "core/event/event_format.h"
#include "core/filter/filter.h"
#include "core/profiles/connection_string.h"
#include "core/text/escaping.h"
#include "protocol/base/text.h"
#include "protocol/wire/backend.h"
#include "protocol/wire/byte_reader.h"
#include "protocol/wire/frame_buffer.h"

#include <QJsonDocument>
#include <QTemporaryFile>

namespace Tusk::Testing {
namespace {

QString checkWire(std::string_view input)
{
    FrameBuffer buffer;
    std::vector<Backend::RawValue> values;
    size_t framed = 0;
    for (size_t at = 0, step = 1; at < input.size() && buffer.check(); at += step++) {
        const std::string_view piece = input.substr(at, step);
        std::ranges::copy(piece, buffer.reserve(qsizetype(piece.size())).begin());
        buffer.commit(qsizetype(piece.size()));
        while (const std::optional<Frame> frame = buffer.next()) {
            using namespace Backend;
            const std::string_view body = frame->body;
            if (input.substr(framed + 5, body.size()) != body)
                return "a frame is not the bytes that were sent";
            framed += 5 + body.size();
            std::ignore =
                std::tuple(parseAuthentication(body), parseBackendKeyData(body), parseParameterStatus(body),
                           parseNegotiateProtocolVersion(body), parseNotification(body), parseServerMessage(body),
                           parseRowDescription(body), parseParameterDescription(body), parseDataRow(body, values),
                           parseCommandComplete(body), parseCopyResponse(body), parseReadyForQuery(body));
        }
    }
    return {};
}

/// Whatever decodes must print as one line of JSON, and as one line that is harmless to a terminal.
QString checkPrinting(const Record &record, const Event &event)
{
    static const auto json = EventFormat::create("jsonl");
    static const auto text = EventFormat::create("text");
    static const auto filter =
        Filter::parse("after.doc.a > 1 or changed(id) or row.amount <= 1.5 or table ~ 'x$' or 'needle'")->matcher();
    filter->matches(record, event);
    TextBuffer out;
    if (!json->write(record, event, out) || !QJsonDocument::fromJson(toBytes(out.view())).isObject())
        return "not JSON: " + out.toQString();
    out.clear();
    if (!text->write(record, event, out) || !isUtf8(out.view()) ||
        std::ranges::count_if(out.view(), [](char byte) { return quint8(byte) < ' '; }) != 1)
        return "not one printable line: " + out.toQString();
    return {};
}

QString checkPlugin(const PluginSetup &setup, std::string_view input)
{
    const std::unique_ptr<Decoder> decoder = makeDecoder(setup);
    QList<MessageField> fields;
    decoder->traceInto(input.size() % 4 == 0 ? &fields : nullptr);
    for (ByteReader in(input); in.remaining() > 2;) {
        const size_t size = in.read<quint16>();
        // An allocation of its own, so that a sanitizer sees a read past its end.
        const std::string_view message = in.take(std::min(size, in.remaining()));
        const std::vector<char> bytes(message.begin(), message.end());
        const Record record{.lsn = {1}, .payload = {bytes.data(), bytes.size()}};
        const Result<Events> events = decoder->decode(record);
        if (!events)
            return events.error().message.isEmpty() ? "an error with no message" : "";
        for (const Event &event : *events) {
            if (QString failure = checkPrinting(record, event); !failure.isEmpty())
                return failure;
        }
    }
    return {};
}

QString checkConnectionString(std::string_view input)
{
    const Result<Keywords> keywords = parseConnectionString(toQString(input));
    static const QRegularExpression unknownLater("[^a-z_]");
    if (!keywords || keywords->contains("") || keywords->keys().join("").contains(unknownLater))
        return {};
    const Result<Keywords> again = parseConnectionString(formatConnectionString(*keywords));
    return again && *again == *keywords ? QString()
                                        : "it reads differently once written: " + formatConnectionString(*keywords);
}

QString checkFilter(std::string_view input)
{
    const QString text = toQString(input);
    const auto filter = Filter::parse(text);
    if (!filter)
        return filter.error().position >= 0 && filter.error().position <= text.size() ? ""
                                                                                      : "a mistake outside the text";
    static const auto relation = [] {
        auto made = std::make_shared<Relation>();
        made->columns = {{"id", "integer", 23}, {"doc", "jsonb", 3802}};
        return made;
    }();
    const Cell cells[] = {{.state = Cell::Value, .text = "7"},
                          {.state = Cell::Value, .text = R"({"a": [1, {"b": "c"}]})"}};
    filter->matcher()->matches(
        {}, {.kind = EventKind::Update, .relation = relation.get(), .before = cells, .after = cells});
    return {};
}

QString checkCapture(std::string_view input)
{
    QTemporaryFile file;
    if (!file.open() || file.write(toBytes(input)) < 0 || !file.flush())
        return file.errorString();
    const Result<CapturePtr> capture = Capture::open(file.fileName());
    QString failure;
    const auto print = [&](qint64, const Record &record, const Event &event) {
        return (failure = checkPrinting(record, event)).isEmpty();
    };
    for (qsizetype index = 0; capture && failure.isEmpty() && index < (*capture)->blockCount(); ++index)
        CaptureReader(*capture).visit((*capture)->block(index), print);

    // Checksums stop most changes to a file, so also take the bytes for what lies behind one.
    static const CapturePtr empty = *Capture::create({}, {.plugin = {"pgoutput"}});
    std::ignore = BlockHead::fromBytes(input);
    if (failure.isEmpty())
        CaptureReader(empty).visit({.summary = {.events = 100}, .records = toBytes(input)}, print);
    return failure;
}

} // namespace

const QMap<QString, ParserCheck> &parserChecks()
{
    static const QMap<QString, ParserCheck> checks = {
        {"wire", checkWire},
        {"pgoutput", [](std::string_view input) { return checkPlugin({"pgoutput"}, input); }},
        {"test_decoding", [](std::string_view input) { return checkPlugin({"test_decoding"}, input); }},
        {"wal2json",
         [](std::string_view input) {
             const QString first = checkPlugin({"wal2json", {{"format-version", "1"}}}, input);
             return first + checkPlugin({"wal2json", {{"format-version", "2"}}}, input);
         }},
        {"connection_string", checkConnectionString},
        {"filter", checkFilter},
        {"capture", checkCapture},
    };
    return checks;
}

} // namespace Tusk::Testing
