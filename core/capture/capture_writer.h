#pragma once

#include "core/capture/capture.h"
#include "core/capture/record_codec.h"

#include <QDeadlineTimer>

#include <unordered_set>

struct ZSTD_CCtx_s;

namespace Tusk {

/// Adds to a capture, from one thread. It takes any subset of a stream's records: each block restates the relations
/// and the open transaction that its events need.
class CaptureWriter
{
public:
    /// Starts a capture at `path`, or a private one with no path. A file that exists is refused, unless it is a
    /// capture of the same consumed slot: that one is continued.
    static Result<std::unique_ptr<CaptureWriter>> open(const QString &path, const SourceInfo &source);
    ~CaptureWriter();

    const CapturePtr &capture() const { return m_capture; }

    Status add(const Record &record, Events events);
    /// May be called from any thread.
    void addSample(const StreamSample &sample);
    /// Shows what was added to readers in this process; to other processes within a second.
    Status flush();
    /// Puts all that was added on disk, noting that the stream is whole up to `position`.
    Status makeDurable(Lsn position = {});

private:
    explicit CaptureWriter(CapturePtr capture);
    void restateContext(const Event &event);
    void restate(const Relation &relation);
    Status seal();
    Status checkFreeSpace();

    CapturePtr m_capture;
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
