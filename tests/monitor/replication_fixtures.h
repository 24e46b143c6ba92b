#pragma once

#include "tests/support/program.h"
#include "tests/support/test_server.h"

#include <QJsonObject>

namespace Tusk::Testing {

struct CommandOutcome
{
    int status = -1;
    QString output;
    QString errors;
    QList<QJsonObject> rows; ///< After --format jsonl.
};

inline CommandOutcome runOn(const QString &uri, const QStringList &arguments)
{
    Program program(arguments + QStringList{"-d", uri});
    CommandOutcome outcome{program.finish()};
    outcome.output = QString::fromUtf8(program.output());
    outcome.errors = program.errors();
    outcome.rows = arguments.contains("jsonl") ? program.jsonLines() : QList<QJsonObject>();
    return outcome;
}

/// Writes about that much WAL, flushed, with no change to any table.
inline void writeWal(TestServer &server, int kilobytes)
{
    server.sql(
        QString("SELECT pg_logical_emit_message(true, 'filler', repeat('x', %1 * 1024)) IS NULL").arg(kilobytes));
}

/// A pg_recvlogical that receives and never confirms.
inline std::unique_ptr<Program> startSilentConsumer(TestServer &server, const QString &slot,
                                                    const QStringList &options = {})
{
    return std::make_unique<Program>(
        QStringList{"-d", server.uri(), "-S", slot, "--start", "--no-loop", "-f", "/dev/null", "-F", "0", "-s", "0"} +
            options,
        server.sandbox().installation().program("pg_recvlogical"));
}

} // namespace Tusk::Testing

#define VERIFY_DONE(...)                                                                                               \
    do {                                                                                                               \
        const ::Tusk::Testing::CommandOutcome &commandOutcome = (__VA_ARGS__);                                         \
        QVERIFY2(commandOutcome.status == 0, qPrintable(commandOutcome.errors));                                       \
    } while (false)

#define VERIFY_REFUSED(outcome, words)                                                                                 \
    do {                                                                                                               \
        const ::Tusk::Testing::CommandOutcome &commandOutcome = (outcome);                                             \
        VERIFY_CONTAINS(commandOutcome.errors, words);                                                                 \
        QCOMPARE(commandOutcome.status, 1);                                                                            \
    } while (false)

#define WAIT_FOR_SQL(server, query, expected) QTRY_COMPARE_WITH_TIMEOUT((server).sql(query), expected, 60'000)
