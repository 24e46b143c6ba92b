#pragma once

#include "core/capture/block_summary.h"
#include "core/capture/capture_file.h"
#include "core/event/source_info.h"

#include <QMultiHash>

#include <deque>
#include <mutex>

namespace Tusk {

/// An append-only log of records in compressed blocks on disk, with an index of the blocks in memory.
/// Any thread may read it while a CaptureWriter adds to it. Events are numbered from 0.
class Capture
{
public:
    /// The last block may still be open: it is then in memory, and grows.
    struct Block
    {
        BlockSummary summary;
        qint64 firstEvent = 0;
        CaptureFile::Extent extent;
        bool isOpen = false;
        QByteArray records; ///< Uncompressed, if it is not on disk.
    };

    enum class Fate { Stands, RolledBack, Superseded };

    static Result<std::shared_ptr<Capture>> open(const QString &path, bool forWriting = false);
    /// See CaptureFile::create().
    static Result<std::shared_ptr<Capture>> create(const QString &path, const SourceInfo &source);

    const SourceInfo &source() const { return m_source; }
    const CaptureFile &file() const { return *m_file; }
    /// Whether the file ended in the middle of a block when it was opened.
    bool wasCutShort() const { return m_wasCutShort; }

    qint64 eventCount() const;
    qsizetype blockCount() const;
    Block block(qsizetype index) const;
    qsizetype blockOf(qint64 event) const;
    /// Whether a later event has undone this one.
    Fate fateOf(qint64 number, const Event &event) const;
    /// Goes up whenever a fate changes.
    qsizetype rollbackCount() const;
    ResumePoint resumePoint() const;
    /// At most a few thousand: the older ones are thinned, keeping the worst lag.
    QList<StreamSample> samples() const;

private:
    friend class CaptureWriter;

    explicit Capture(std::unique_ptr<CaptureFile> file) : m_file(std::move(file)) {}
    void load(const CaptureFile::Chunk &chunk);
    /// Adds a block, in place of the last if that was open.
    void publish(const BlockHead &head, Block block);
    void addSample(const StreamSample &sample);

    std::unique_ptr<CaptureFile> m_file;
    SourceInfo m_source;
    bool m_wasCutShort = false;
    bool m_hasSource = false;

    mutable std::mutex m_mutex;
    std::deque<Block> m_blocks;
    qsizetype m_openRollbacks = 0;
    QMultiHash<quint32, std::pair<qint64, Fate>> m_rollbacks;
    ResumePoint m_resumePoint;
    QList<StreamSample> m_samples;
};

using CapturePtr = std::shared_ptr<Capture>;

QByteArray encodeSamples(const QList<StreamSample> &samples);

} // namespace Tusk
