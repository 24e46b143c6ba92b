#include "tests/captures/recording.h"

#include "core/capture/capture_sink.h"
#include "core/filter/filter.h"
#include "protocol/base/text.h"

#include <QCryptographicHash>
#include <QTimeZone>

namespace Tusk::Testing {

Recording::Recording(const QString &path, CaptureLimit limit, const QString &plugin)
{
    TableCatalog tables;
    for (const char *name : {"parcel", "label", "secret"})
        tables[{"public", name}] = {.identity = 'd', .key = {"id"}};
    const SourceInfo source{.server = "example",
                            .database = "shop",
                            .plugin = {.name = plugin, .tables = std::make_shared<TableCatalog>(tables)}};
    m_writer = must(CaptureWriter::open(path, source, limit));
    m_decoder = makeDecoder(source.plugin);
}

Status Recording::add(Record::Type type, const QByteArray &payload)
{
    const Timestamp start = Timestamp::fromDateTime(QDateTime({2027, 1, 2}, {14, 0}, QTimeZone::utc()));
    const Record record{
        type, {quint64(0x1000 + 0x10 * m_count)}, {start.micros + m_count * 1'000'000}, viewOf(payload)};
    ++m_count;
    return m_writer->add(record, must(m_decoder->decode(record)));
}

Status Recording::tryAdd(const QString &message)
{
    return add(Record::Type::Plugin, message.toUtf8());
}

Recording &Recording::add(const QStringList &messages)
{
    for (const QString &message : messages)
        must(tryAdd(message));
    return *this;
}

Status Recording::addInserts(int xid, int firstId, int count, const QString &table)
{
    TUSK_CHECK(tryAdd(QString("BEGIN %1").arg(xid)));
    for (int id = firstId; id < firstId + count; ++id) {
        const QString note = QCryptographicHash::hash(QByteArray::number(id), QCryptographicHash::Sha512).toHex();
        TUSK_CHECK(
            tryAdd(QString("table public.%1: INSERT: id[integer]:%2 note[text]:'%3'").arg(table).arg(id).arg(note)));
    }
    return tryAdd(QString("COMMIT %1").arg(xid));
}

void Recording::addGap()
{
    must(add(Record::Type::Gap, gapPayload("The connection was lost.", {})));
}

CapturePtr Recording::capture()
{
    must(m_writer->flush());
    return m_writer->capture();
}

std::shared_ptr<EventMatcher> matcherFor(const QString &filter)
{
    const Filter parsed = must(
        Filter::parse(filter).transform_error([&](const FilterMistake &mistake) { return mistake.toError(filter); }));
    return parsed.isEmpty() ? nullptr : parsed.matcher();
}

Result<QString> exported(const CapturePtr &capture, const QString &format, const EventChoice &choice)
{
    QByteArray text;
    TUSK_CHECK(ExportJob{capture, choice}.print(EventFormat::create(format), [&text](std::string_view piece) {
        text.append(piece);
        return Status();
    }));
    return QString::fromUtf8(text);
}

QList<QJsonObject> exportedEvents(const CapturePtr &capture, const EventChoice &choice)
{
    QList<QJsonObject> events;
    for (const QString &line : must(exported(capture, "jsonl", choice)).split('\n', Qt::SkipEmptyParts))
        events.append(QJsonDocument::fromJson(line.toUtf8()).object());
    return events;
}

QList<qint64> listedEvents(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher)
{
    QList<qint64> numbers;
    Selection selection(capture, matcher);
    selection.extend(QDeadlineTimer::Forever);
    selection.visitRows(0, selection.rowCount(), [&numbers](qint64 number, const Record &, const Event &) {
        numbers.append(number);
        return true;
    });
    return numbers;
}

bool allowWal2Json(TestServer &server)
{
    if (!server.sql("SELECT name FROM pg_settings WHERE name = 'output_plugin_libraries'").isEmpty()) {
        server.sql("ALTER SYSTEM SET output_plugin_libraries = pgoutput, test_decoding, wal2json");
        server.restart();
    }
    return server.connect()->execute("LOAD 'wal2json'", {}).has_value();
}

CapturePtr consumeInto(const QString &path, const TestServer &server, const QString &slot,
                       const QMap<QString, QString> &options, const QString &database)
{
    CaptureSink sink(path);
    must(watch(database.isEmpty() ? server.config() : server.config().withDatabase(database),
               {.mode = WatchMode::Consume, .slot = slot, .pluginOptions = options, .untilCaughtUp = true}, sink,
               Context().within(60s)));
    must(sink.close());
    return must(Capture::open(path));
}

} // namespace Tusk::Testing
