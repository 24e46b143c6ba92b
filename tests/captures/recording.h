#pragma once

#include "core/capture/capture_writer.h"
#include "core/export/capture_export.h"
#include "tests/support/test_server.h"

namespace Tusk::Testing {

/// Writes a capture from messages in test_decoding's text, with no server. Each has the next LSN, from 0/1000 in steps
/// of 0x10, and the next second, from 2027-01-02 14:00:00 UTC.
class Recording
{
public:
    /// With no path the capture is private. Every table with a column `id` has that as its key.
    explicit Recording(const QString &path = {}, CaptureLimit limit = {}, const QString &plugin = "test_decoding");

    Status tryAdd(const QString &message);
    Recording &add(const QStringList &messages);
    /// One transaction of inserts into `table`, with these ids and a note that compresses poorly.
    Status addInserts(int xid, int firstId, int count, const QString &table = "parcel");
    void addGap();
    /// Shows all that was added to readers.
    CapturePtr capture();
    CaptureWriter &writer() { return *m_writer; }

private:
    Status add(Record::Type type, const QByteArray &payload);

    std::unique_ptr<CaptureWriter> m_writer;
    std::unique_ptr<Decoder> m_decoder;
    qint64 m_count = 0;
};

/// Null for blank text.
std::shared_ptr<EventMatcher> matcherFor(const QString &filter);
Result<QString> exported(const CapturePtr &capture, const QString &format, const EventChoice &choice = {});
QList<QJsonObject> exportedEvents(const CapturePtr &capture, const EventChoice &choice = {});
/// The numbers of the events that a list with this matcher shows.
QList<qint64> listedEvents(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher);

/// Lets the server use wal2json; false if it is not installed there.
bool allowWal2Json(TestServer &server);

/// Consumes what a slot has pending into a file, which works on every version, and opens that.
CapturePtr consumeInto(const QString &path, const TestServer &server, const QString &slot,
                       const QMap<QString, QString> &options = {}, const QString &database = {});

} // namespace Tusk::Testing
