#include "tests/stream/watching.h"

#include <QJsonDocument>

namespace Tusk::Testing {

void Watch::awaitReady()
{
    if (!waitForError("ready:"))
        must(Status(fail(Error::Kind::Input, "watch did not start: " + errors())));
}

int Watch::interrupt()
{
    Platform::sendSignal(process().processId(), Platform::Signal::Interrupt);
    return finish();
}

void resetServer(TestServer &server)
{
    QTRY_COMPARE_WITH_TIMEOUT(server.sql("SELECT count(*) FROM pg_replication_slots WHERE active"), "0", 30'000);
    server.sql("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
    server.sql(R"(DROP SCHEMA public CASCADE; CREATE SCHEMA public; DROP PUBLICATION IF EXISTS everything;
                  CREATE PUBLICATION everything FOR ALL TABLES)");
}

JsonEvents eventsOf(TestServer &server, const QStringList &statements, const QStringList &arguments)
{
    server.sql("SELECT pg_create_logical_replication_slot('pending', 'pgoutput')");
    for (const QString &statement : statements)
        server.sql(statement);
    const QTemporaryDir folder;
    const QStringList source = server.version() >= 12
                                   ? QStringList{"--copy-of", "pending"}
                                   : QStringList{"--consume", "pending", "--yes", "--write", folder.filePath("a.tusk")};
    Watch watch(server.uri(), source + QStringList{"--publication", "everything", "--until-caught-up"} + arguments);
    if (watch.finish() != 0)
        must(Status(fail(Error::Kind::Input, watch.errors())));
    return watch.jsonLines();
}

QString kindsOf(const JsonEvents &events)
{
    QStringList kinds;
    for (const QJsonObject &event : events)
        kinds.append(event["kind"].toString());
    return kinds.join(' ');
}

JsonEvents only(const JsonEvents &events, const QString &kind)
{
    JsonEvents kept = events;
    kept.removeIf([&](const QJsonObject &event) { return event["kind"] != kind; });
    return kept;
}

QString member(const QJsonObject &event, const QString &name)
{
    return QString::fromUtf8(QJsonDocument(QJsonArray{event[name]}).toJson(QJsonDocument::Compact))
        .chopped(1)
        .sliced(1);
}

QList<int> insertedIds(const JsonEvents &events)
{
    QList<int> ids;
    for (const QJsonObject &event : only(events, "insert"))
        ids.append(event["after"]["id"].toString().toInt());
    return ids;
}

QList<int> idsUpTo(int last)
{
    QList<int> ids(last);
    std::iota(ids.begin(), ids.end(), 1);
    return ids;
}

JsonEvents readCapture(const QString &path)
{
    Program read({"read", path, "--format", "jsonl"});
    if (read.finish() != 0)
        must(Status(fail(Error::Kind::Input, read.errors())));
    return read.jsonLines();
}

} // namespace Tusk::Testing
