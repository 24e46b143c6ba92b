#include "core/capture/capture.h"

#include "core/capture/chunk_contents.h"
#include "core/capture/record_codec.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

/// A block as it lies in the file; with no head, a damaged stretch.
struct StoredBlock
{
    std::optional<BlockHead> head;
    CaptureFile::Extent extent;
};

/// Puts the blocks of a file that has wrapped around in the order in which they were written.
void unwrap(std::vector<StoredBlock> &blocks)
{
    auto newest = blocks.end();
    for (auto block = blocks.begin(); block != blocks.end(); ++block) {
        if (block->head && newest != blocks.end() && block->head->firstEvent < newest->head->firstEvent) {
            // Between the two lies what is left of the block that was overwritten last.
            const auto oldest = blocks.erase(newest + 1, block);
            std::rotate(blocks.begin(), oldest, blocks.end());
            return;
        }
        newest = block->head ? block : newest;
    }
}

Capture::Block gapBlock(qint64 number, const QString &reason)
{
    TextBuffer records;
    RecordCodec().write({.type = Record::Type::Gap, .payload = viewOf(gapPayload(reason, {}))}, records);
    return {.summary = {.events = 1, .kinds = kindMask(EventKind::Gap)},
            .firstEvent = number,
            .records = toBytes(records.view())};
}

QString droppedEventsText()
{
    return tr("Older events were dropped to keep the capture within its size limit.");
}

} // namespace

Result<CapturePtr> Capture::open(const QString &path, bool forWriting)
{
    TUSK_TRY(file, CaptureFile::open(path, forWriting));
    CapturePtr capture(new Capture(std::move(file)));
    TUSK_CHECK(capture->readMore());
    if (!capture->m_hasSource)
        return fail(Error::Kind::File,
                    tr("The start of %1, which says how to decode it, is missing or damaged.").arg(path));
    return capture;
}

Result<CapturePtr> Capture::create(const QString &path, const SourceInfo &source)
{
    TUSK_TRY(file, CaptureFile::create(path));
    TUSK_CHECK(file->append(CaptureFile::Source, encodeSource(source), {}));
    CapturePtr capture(new Capture(std::move(file)));
    capture->m_source = source;
    return capture;
}

Status Capture::readMore()
{
    const bool hadWriter = m_file->hasOtherWriter();
    std::vector<StoredBlock> blocks;
    QList<StreamSample> samples;
    qint64 newest = 0;
    const bool isShared = m_hasSource; // Other threads may be reading the source by now.
    m_file->scan([&](const CaptureFile::Chunk &chunk) {
        switch (chunk.type) {
        case CaptureFile::Source:
            if (!isShared)
                m_source = decodeSource(chunk.head);
            m_hasSource = true;
            break;
        case CaptureFile::Block:
            blocks.push_back({BlockHead::fromBytes(chunk.head), chunk.body});
            if (const std::optional<BlockHead> &head = blocks.back().head; head && head->firstEvent >= newest) {
                newest = head->firstEvent;
                m_hasEnd = false;
            }
            break;
        case CaptureFile::Damaged: blocks.push_back({std::nullopt, chunk.body}); break;
        case CaptureFile::Samples: samples += decodeSamples(chunk.head); break;
        case CaptureFile::Bookmarks: setBookmarks(decodeBookmarks(chunk.head)); break;
        case CaptureFile::End: m_hasEnd = true; break;
        default: break;
        }
    });
    m_wasCutShort = !m_hasEnd && !hadWriter;
    m_isGrowingElsewhere = hadWriter && !m_source.keepsNewest;

    if (m_source.keepsNewest) {
        unwrap(blocks);
        std::ranges::sort(samples, {}, &StreamSample::time);
    }
    for (const auto &[head, extent] : blocks) {
        if (!head) {
            ++m_damagedStretches;
            publishGap(
                eventCount(),
                tr("The file is damaged from byte %1 to %2.").arg(extent.offset).arg(extent.offset + extent.size));
            continue;
        }
        if (head->firstEvent > 0 && blockCount() == 0) {
            m_hasLostOldest = true;
            publishGap(head->firstEvent - 1, droppedEventsText());
        }
        publish(*head, {.extent = extent});
    }
    for (const StreamSample &sample : samples)
        addSample(sample);
    return {};
}

QStringList Capture::caveats() const
{
    QStringList caveats;
    if (m_wasCutShort)
        caveats.append(
            tr("The capture was cut short: its writer did not finish. It is read up to its last whole block."));
    if (m_damagedStretches > 0)
        caveats.append(tr("The file is damaged. A gap marks each place where events may be missing."));
    if (m_hasLostOldest)
        caveats.append(droppedEventsText());
    if (!m_source.subset.isEmpty())
        caveats.append(tr("The capture holds only some of its stream's events: %1").arg(m_source.subset));
    return caveats;
}

void Capture::publishGap(qint64 number, const QString &reason)
{
    const std::lock_guard lock(m_mutex);
    m_blocks.push_back(gapBlock(number, reason));
}

void Capture::dropOldestBlock()
{
    const std::lock_guard lock(m_mutex);
    if (m_droppedBlocks > 0)
        m_blocks[m_droppedBlocks - 1] = {.firstEvent = m_blocks[m_droppedBlocks - 1].firstEvent};
    Block &oldest = m_blocks[m_droppedBlocks++];
    oldest = gapBlock(oldest.firstEvent + oldest.summary.events - 1, droppedEventsText());
    m_hasLostOldest = true;
}

qsizetype Capture::droppedBlocks() const
{
    const std::lock_guard lock(m_mutex);
    return m_droppedBlocks;
}

Capture::Bookmarks Capture::bookmarks() const
{
    const std::lock_guard lock(m_mutex);
    return m_bookmarks;
}

void Capture::setBookmarks(const Bookmarks &bookmarks)
{
    const std::lock_guard lock(m_mutex);
    m_bookmarks = bookmarks;
    m_hasNewBookmarks = true;
}

Status Capture::storeBookmarks() const
{
    const std::lock_guard lock(m_closingMutex);
    if (m_hasWriter || m_file->path().isEmpty())
        return {};
    TUSK_TRY(stored, open(m_file->path(), true));
    if (stored->source().toJson() != m_source.toJson() || stored->eventCount() < eventCount())
        return fail(Error::Kind::File, tr("%1 has been replaced by another capture.").arg(m_file->path()));
    TUSK_CHECK(stored->m_file->append(CaptureFile::Bookmarks, encodeBookmarks(bookmarks()), {}));
    return {};
}

void Capture::publish(const BlockHead &head, Block block)
{
    const std::lock_guard lock(m_mutex);
    if (!m_blocks.empty() && m_blocks.back().isOpen)
        m_blocks.pop_back();
    block.summary = head.summary;
    block.firstEvent =
        std::max(head.firstEvent, m_blocks.empty() ? 0 : m_blocks.back().firstEvent + m_blocks.back().summary.events);
    for (const Rollback &rollback : head.rollbacks.sliced(m_openRollbacks))
        m_rollbacks.insert(rollback.xid, {block.firstEvent + rollback.eventInBlock,
                                          rollback.superseded ? Fate::Superseded : Fate::RolledBack});
    m_openRollbacks = block.isOpen ? head.rollbacks.size() : 0;
    m_resumePoint = head.resumePoint;
    if (block.summary.events > 0)
        m_blocks.push_back(std::move(block));
}

void Capture::addSample(const StreamSample &sample)
{
    constexpr qsizetype MostKept = 4000;
    const std::lock_guard lock(m_mutex);
    m_samples.append(sample);
    if (m_samples.size() < MostKept)
        return;
    QList<StreamSample> thinned;
    for (qsizetype index = 0; index < MostKept / 2; index += 2) {
        const StreamSample &first = m_samples[index];
        const StreamSample &second = m_samples[index + 1];
        thinned.append(first.lagBytes() > second.lagBytes() ? first : second);
        if (!first.server || !second.server) // It marks a break.
            thinned.last() = first.server ? second : first;
        else
            thinned.last().lagSeconds = std::max(first.lagSeconds, second.lagSeconds);
    }
    m_samples = thinned + m_samples.sliced(MostKept / 2);
}

qint64 Capture::eventCount() const
{
    const std::lock_guard lock(m_mutex);
    return m_blocks.empty() ? 0 : m_blocks.back().firstEvent + m_blocks.back().summary.events;
}

qsizetype Capture::blockCount() const
{
    const std::lock_guard lock(m_mutex);
    return qsizetype(m_blocks.size());
}

Capture::Block Capture::block(qsizetype index) const
{
    const std::lock_guard lock(m_mutex);
    return m_blocks.at(index);
}

qsizetype Capture::blockOf(qint64 event) const
{
    const std::lock_guard lock(m_mutex);
    return std::ranges::upper_bound(m_blocks, event, {}, &Block::firstEvent) - m_blocks.begin() - 1;
}

Capture::Fate Capture::fateOf(qint64 number, const Event &event) const
{
    const std::lock_guard lock(m_mutex);
    std::pair<qint64, Fate> nearest = {INT64_MAX, Fate::Stands};
    for (const quint32 xid : {event.xid, event.subXid}) {
        for (auto [entry, end] = m_rollbacks.equal_range(xid); entry != end; ++entry) {
            if (entry->first > number)
                nearest = std::min(nearest, *entry);
        }
    }
    return event.inTransaction ? nearest.second : Fate::Stands;
}

qsizetype Capture::rollbackCount() const
{
    const std::lock_guard lock(m_mutex);
    return m_rollbacks.size();
}

ResumePoint Capture::resumePoint() const
{
    const std::lock_guard lock(m_mutex);
    return m_resumePoint;
}

QList<StreamSample> Capture::samples() const
{
    const std::lock_guard lock(m_mutex);
    return {m_samples.cbegin(), m_samples.cend()}; // Not shared, since addSample() changes the list in place.
}

} // namespace Tusk
