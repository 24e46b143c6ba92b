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

    /// Notes, by event.
    using Bookmarks = QMap<qint64, QString>;
    enum class Fate { Stands, RolledBack, Superseded };

    static Result<std::shared_ptr<Capture>> open(const QString &path, bool forWriting = false);
    /// See CaptureFile::create().
    static Result<std::shared_ptr<Capture>> create(const QString &path, const SourceInfo &source);

    const SourceInfo &source() const { return m_source; }
    const CaptureFile &file() const { return *m_file; }
    /// Whether the file's writer died, or ran out of disk, before it had finished.
    bool wasCutShort() const { return m_wasCutShort; }
    /// Whether another process is still adding to the file; see readMore().
    bool isGrowingElsewhere() const { return m_isGrowingElsewhere; }
    /// Takes in what that process has added. For one thread at a time.
    Status readMore();
    /// What a user must know to trust it: that it is cut short, damaged, or only a part.
    QStringList caveats() const;

    qint64 eventCount() const;
    qsizetype blockCount() const;
    /// How many of the first blocks were overwritten by newer ones. They are now empty, but for one gap in the last.
    qsizetype droppedBlocks() const;
    Block block(qsizetype index) const;
    qsizetype blockOf(qint64 event) const;
    /// Whether a later event has undone this one.
    Fate fateOf(qint64 number, const Event &event) const;
    /// Goes up whenever a fate changes.
    qsizetype rollbackCount() const;
    ResumePoint resumePoint() const;
    /// At most a few thousand: the older ones are thinned, keeping the worst lag.
    QList<StreamSample> samples() const;

    Bookmarks bookmarks() const;
    /// A writer stores them as it goes; with none, call storeBookmarks().
    void setBookmarks(const Bookmarks &bookmarks);
    /// Adds them to the file, if there is one and nothing in this process is writing to it.
    Status storeBookmarks() const;

private:
    friend class CaptureWriter;

    explicit Capture(std::unique_ptr<CaptureFile> file) : m_file(std::move(file)) {}
    /// Adds a block, in place of the last if that was open.
    void publish(const BlockHead &head, Block block);
    void publishGap(qint64 number, const QString &reason);
    void dropOldestBlock();
    void addSample(const StreamSample &sample);

    std::unique_ptr<CaptureFile> m_file;
    SourceInfo m_source;
    bool m_hasSource = false;
    bool m_hasEnd = false;
    std::atomic<bool> m_wasCutShort = false;
    std::atomic<bool> m_isGrowingElsewhere = false;
    std::atomic<bool> m_hasWriter = false;
    std::atomic<bool> m_hasNewBookmarks = false;
    std::atomic<bool> m_hasLostOldest = false;
    std::atomic<int> m_damagedStretches = 0;

    /// Held while a writer closes, so that a bookmark set meanwhile is stored either by it or after it.
    mutable std::mutex m_closingMutex;
    mutable std::mutex m_mutex;
    std::deque<Block> m_blocks;
    qsizetype m_droppedBlocks = 0;
    Bookmarks m_bookmarks;
    qsizetype m_openRollbacks = 0;
    QMultiHash<quint32, std::pair<qint64, Fate>> m_rollbacks;
    ResumePoint m_resumePoint;
    QList<StreamSample> m_samples;
};

using CapturePtr = std::shared_ptr<Capture>;

} // namespace Tusk
