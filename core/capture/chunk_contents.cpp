#include "core/capture/chunk_contents.h"

#include "protocol/base/text.h"
#include "protocol/wire/byte_reader.h"
#include "protocol/wire/byte_writer.h"

#include <QJsonDocument>

namespace Tusk {

QByteArray encodeSource(const SourceInfo &source)
{
    return QJsonDocument(source.toJson()).toJson(QJsonDocument::Compact);
}

SourceInfo decodeSource(std::string_view bytes)
{
    return SourceInfo::fromJson(QJsonDocument::fromJson(toBytes(bytes)).object());
}

QByteArray encodeSamples(const QList<StreamSample> &samples)
{
    ByteWriter out;
    for (const StreamSample &sample : samples) {
        out.int64(sample.time.micros)
            .int64(sample.server.value)
            .int64(sample.received.value)
            .int64(sample.confirmed.value);
        out.int64(sample.events).int64(sample.lagSeconds ? std::llround(*sample.lagSeconds * 1e6) : -1);
    }
    return out.body();
}

QList<StreamSample> decodeSamples(std::string_view bytes)
{
    QList<StreamSample> samples;
    for (ByteReader in(bytes); in.remaining() > 0;) {
        samples.append({.time = {in.int64()},
                        .server = {in.uint64()},
                        .received = {in.uint64()},
                        .confirmed = {in.uint64()},
                        .events = in.int64()});
        if (const qint64 lag = in.int64(); lag >= 0)
            samples.last().lagSeconds = double(lag) / 1e6;
    }
    return samples;
}

QByteArray encodeBookmarks(const QMap<qint64, QString> &bookmarks)
{
    ByteWriter out;
    for (const auto &[event, note] : bookmarks.asKeyValueRange())
        out.int64(event).int32(note.toUtf8().size()).bytes(note.toUtf8());
    return out.body();
}

QMap<qint64, QString> decodeBookmarks(std::string_view bytes)
{
    QMap<qint64, QString> bookmarks;
    for (ByteReader in(bytes); in.remaining() > 0;) {
        const qint64 event = in.int64();
        bookmarks.insert(event, toQString(in.take(in.uint32())));
    }
    return bookmarks;
}

} // namespace Tusk
