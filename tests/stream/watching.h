#pragma once

#include "tests/support/program.h"
#include "tests/support/test_server.h"

#include <QJsonObject>

namespace Tusk::Testing {

using JsonEvents = QList<QJsonObject>;

/// `tuskscope-cli watch`, printing JSON lines.
class Watch : public Program
{
public:
    Watch(const QString &uri, const QStringList &arguments)
        : Program(QStringList{"watch", "-d", uri, "--format", "jsonl"} + arguments)
    {}

    void awaitReady();
    /// Sends Ctrl-C, and returns the exit status.
    int interrupt();
};

/// Drops every slot, publication and table, and makes publication `everything`.
void resetServer(TestServer &server);
/// What a new slot has pending after these statements, each a transaction of its own.
JsonEvents eventsOf(TestServer &server, const QStringList &statements, const QStringList &arguments = {});
/// "begin insert commit".
QString kindsOf(const JsonEvents &events);
JsonEvents only(const JsonEvents &events, const QString &kind);
/// One member of the event, as compact JSON.
QString member(const QJsonObject &event, const QString &name);
/// The `id` of each inserted row.
QList<int> insertedIds(const JsonEvents &events);
/// 1 to `last`.
QList<int> idsUpTo(int last);
/// The events of a capture file.
JsonEvents readCapture(const QString &path);

} // namespace Tusk::Testing
