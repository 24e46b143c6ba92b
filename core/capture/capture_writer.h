#pragma once

#include "core/capture/capture.h"
#include "core/capture/record_codec.h"

#include <QDeadlineTimer>

#include <unordered_set>

struct ZSTD_CCtx_s;

namespace Tusk {

struct CaptureLimit
{
    static constexpr qint64 Smallest = 64 << 10;

    qint64 bytes = 0;         ///< 0 for none.
    bool keepsNewest = false; ///< At the limit, overwrite the oldest events rather than stop.
};

Status refuseIfExists(const QString &path);

/// Adds to a capture, from one thread. It takes any subset of a stream's records: each block restates the relations
/// and the open transaction that its events need.
class CaptureWriter
{
public:
    /// Starts a capture at `path`, or a private one with no path. A file that exists is refused, unless it is a
    /// capture of the same consumed slot: that one is continued.
    static Result<std::unique_ptr<CaptureWriter>> open(const QString &path, SourceInfo source, CaptureLimit limit = {});
    ~CaptureWriter();

    const CapturePtr &capture() const { return m_capture; }

    Status add(const Record &record, Events events);
    /// May be called from any thread.
    void addSample(const StreamSample &sample);
    /// Shows what was added to readers in this process; to other processes within a second.
    Status flush();
    /// Puts all that was added on disk, noting that the stream is whole up to `position`.
    Status makeDurable(Lsn position = {});
    /// Replaces what the file says of its source, for those who open it later.
    Status restateSource(const SourceInfo &source);
    /// Writes out the rest, and marks the file as finished. Nothing may be added afterwards.
    Status close();

private:
    CaptureWriter(CapturePtr capture, CaptureLimit limit);
    void restateContext(const Event &event);
    void restate(const Relation &relation);
    Status seal();
    Status writeNotes();
    Result<CaptureFile::Extent> append(CaptureFile::ChunkType type, QByteArrayView head, QByteArrayView body = {});
    void makeRoom(qint64 size);
    Status checkLimit(size_t payloadSize);
    Status checkFreeSpace();

    CapturePtr m_capture;
    const CaptureLimit m_limit;
    const size_t m_blockSize;
    const qint64 m_ringStart;
    std::deque<qint64> m_blockStarts; ///< In a ring, where each block that is still kept starts, oldest first.
    std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s *)> m_compressor;
    QByteArray m_compressed;
    qint64 m_sizeAtSpaceCheck = 0;
    Lsn m_sealedBoundary;

    // The open block.
    BlockHead m_head;
    RecordCodec m_codec;
    TextBuffer m_records;
    quint32 m_publishedEvents = 0;
    std::unordered_set<quint64> m_restated;
    quint64 m_lastRestated = 0;
    quint32 m_openXid = 0;
    bool m_inTransaction = false;
    QDeadlineTimer m_sealBy;

    std::mutex m_samplesMutex;
    QList<StreamSample> m_unwrittenSamples;
};

} // namespace Tusk
