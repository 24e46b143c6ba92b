#include "core/capture/capture_writer.h"

#include "core/capture/chunk_contents.h"
#include "core/capture/frame_checksum.h"
#include "core/text/units.h"
#include "protocol/base/text.h"

#include <QFileInfo>
#include <QStandardPaths>
#include <QStorageInfo>

#include <zstd.h>

namespace Tusk {
namespace {

constexpr size_t BlockSize = 256 << 10;
/// Tuskscope may run on the very server whose disk is filling.
constexpr qint64 SpareDiskSpace = 256 << 20;

Status checkResumable(const SourceInfo &old, const SourceInfo &source, const QString &path)
{
    const auto refuse = [&](const QString &why) {
        return fail(Error::Kind::Refused, tr("%1 exists, and %2.").arg(path, why), tr("Name a new file."));
    };
    if (old.mode != WatchMode::Consume || old.slot != source.slot || !old.subset.isEmpty())
        return refuse(tr("is not a capture of consuming slot %1").arg(source.slot));
    if (old.systemId != source.systemId || old.timeline != source.timeline || old.database != source.database)
        return refuse(tr("comes from another server, timeline or database"));
    if (old.plugin.name != source.plugin.name || old.plugin.options != source.plugin.options)
        return refuse(tr("was written with other publications or plugin options"));
    return {};
}

} // namespace

Status refuseIfExists(const QString &path)
{
    if (!QFileInfo::exists(path))
        return {};
    return fail(Error::Kind::Refused, tr("%1 exists, and a capture never overwrites a file.").arg(path),
                tr("Name a new file."));
}

CaptureWriter::CaptureWriter(CapturePtr capture, CaptureLimit limit)
    : m_capture(std::move(capture)), m_limit(limit),
      m_blockSize(limit.bytes ? std::min<size_t>(BlockSize, limit.bytes / 4) : BlockSize),
      m_ringStart(m_capture->file().position()), m_compressor(ZSTD_createCCtx(), ZSTD_freeCCtx)
{
    // Unpacking is most of a filter's time. Level 1 would make files a third smaller, and take two fifths longer.
    ZSTD_CCtx_setParameter(m_compressor.get(), ZSTD_c_compressionLevel, -1);
    ZSTD_CCtx_setParameter(m_compressor.get(), ZSTD_c_minMatch, 7);
    m_capture->m_hasWriter = true;
    m_capture->m_wasCutShort = false;
    m_head = {.firstEvent = m_capture->eventCount(), .resumePoint = m_capture->resumePoint()};
    m_sealedBoundary = m_head.resumePoint.boundary;
}

CaptureWriter::~CaptureWriter()
{
    std::ignore = close();
}

Result<std::unique_ptr<CaptureWriter>> CaptureWriter::open(const QString &path, SourceInfo source, CaptureLimit limit)
{
    source.keepsNewest = limit.keepsNewest && limit.bytes > 0;
    if (source.keepsNewest && source.mode == WatchMode::Consume)
        return fail(Error::Kind::Refused,
                    tr("A capture of a consumed slot cannot drop its oldest events: nothing else holds them."));
    if (limit.bytes > 0 && limit.bytes < CaptureLimit::Smallest)
        return fail(Error::Kind::Input,
                    tr("A capture's size limit must be at least %1.").arg(formatBytes(CaptureLimit::Smallest)));
    const bool exists = QFileInfo::exists(path);
    if (source.mode != WatchMode::Consume)
        TUSK_CHECK(refuseIfExists(path));
    TUSK_TRY(capture, exists ? Capture::open(path, true) : Capture::create(path, source));
    if (exists)
        TUSK_CHECK(checkResumable(capture->source(), source, path));
    return std::unique_ptr<CaptureWriter>(new CaptureWriter(capture, limit));
}

Status CaptureWriter::add(const Record &record, Events events)
{
    if (events.empty())
        return {};
    if (m_limit.bytes > 0 && !m_limit.keepsNewest)
        TUSK_CHECK(checkLimit(record.payload.size()));
    if (m_records.size() == 0 && !m_capture->file().path().isEmpty())
        m_sealBy = QDeadlineTimer(std::chrono::seconds(1));
    if (record.type == Record::Type::Plugin)
        restateContext(events.front());

    for (const Event &event : events) {
        if (event.relation && event.relation->serial != m_lastRestated)
            restate(*event.relation);
        for (const Relation *relation : event.truncated)
            restate(*relation);
        if (event.is(kindMask(EventKind::StreamAbort, EventKind::RollbackPrepared)))
            m_head.rollbacks.append({event.subXid ? event.subXid : event.xid, m_head.summary.events, event.superseded});
        if (event.kind == EventKind::Notify)
            m_head.summary.tables |= BlockSummary::nameBit(event.name);
        m_head.summary.include(record, event);
        m_head.resumePoint.advance(event);
    }
    m_codec.write(record, m_records);
    if (record.type == Record::Type::Plugin || record.type == Record::Type::Superseded) {
        m_inTransaction = events.back().inTransaction && !events.back().is(ClosingKinds);
        m_openXid = events.back().xid;
    }
    return m_records.size() >= m_blockSize ? seal() : Status();
}

void CaptureWriter::restateContext(const Event &event)
{
    const bool isKnown = event.inTransaction == m_inTransaction && (!m_inTransaction || event.xid == m_openXid);
    // pgoutput names a streamed transaction's origin only once, perhaps in an earlier block.
    const bool recallsOrigin = !event.origin.empty() && event.is(kindMask(EventKind::StreamStart) | OutcomeKinds);
    if (recallsOrigin || (!isKnown && !event.is(OpeningKinds)))
        m_codec.write({.type = Record::Type::Transaction, .payload = viewOf(transactionPayload(event))}, m_records);
}

void CaptureWriter::restate(const Relation &relation)
{
    m_lastRestated = relation.serial;
    if (!m_restated.insert(relation.serial).second)
        return;
    m_head.summary.tables |= BlockSummary::nameBit(relation.name);
    if (relation.oid != 0) // With no OID, each message describes itself.
        m_codec.write({.type = Record::Type::Definition, .payload = viewOf(relation.toDefinition())}, m_records);
}

void CaptureWriter::addSample(const StreamSample &sample)
{
    m_capture->addSample(sample);
    const std::lock_guard lock(m_samplesMutex);
    m_unwrittenSamples.append(sample);
}

Status CaptureWriter::flush()
{
    if (m_sealBy.hasExpired())
        return seal();
    if (std::exchange(m_publishedEvents, m_head.summary.events) != m_head.summary.events)
        m_capture->publish(m_head, {.isOpen = true, .records = toBytes(m_records.view())});
    return {};
}

Status CaptureWriter::makeDurable(Lsn position)
{
    m_head.resumePoint.boundary = std::max(m_head.resumePoint.boundary, position);
    TUSK_CHECK(seal());
    return m_capture->m_file->sync();
}

Status CaptureWriter::restateSource(const SourceInfo &source)
{
    TUSK_CHECK(append(CaptureFile::Source, encodeSource(source)));
    return {};
}

Status CaptureWriter::close()
{
    const std::lock_guard lock(m_capture->m_closingMutex);
    if (!m_capture->m_hasWriter)
        return {};
    if (!m_capture->bookmarks().isEmpty()) // A ring may have overwritten them.
        m_capture->m_hasNewBookmarks = true;
    Status closed = seal().and_then([this] { return append(CaptureFile::End, {}); }).transform([](auto) {});
    if (!m_capture->file().path().isEmpty()) {
        const Status synced = m_capture->m_file->sync();
        closed = closed ? synced : closed;
    }
    m_capture->m_file->unlock();
    m_capture->m_hasWriter = false;
    return closed;
}

Status CaptureWriter::seal()
{
    m_sealBy = QDeadlineTimer(std::chrono::minutes(1)); // Samples keep coming when events do not.
    if (m_records.size() > 0 || m_head.resumePoint.boundary != m_sealedBoundary) {
        TUSK_CHECK(checkFreeSpace());
        m_compressed.resize(qsizetype(ZSTD_compressBound(m_records.size())));
        const size_t size = ZSTD_compress2(m_compressor.get(), m_compressed.data(), m_compressed.size(),
                                           m_records.view().data(), m_records.size());
        if (ZSTD_isError(size))
            return fail(Error::Kind::File, tr("Cannot compress a block: %1.").arg(ZSTD_getErrorName(size)));
        m_compressed.resize(qsizetype(size));
        appendChecksum(m_compressed);
        TUSK_TRY(extent, append(CaptureFile::Block, m_head.toBytes(), m_compressed));
        m_capture->publish(m_head, {.extent = extent});

        m_head = {.firstEvent = m_capture->eventCount(), .resumePoint = m_head.resumePoint};
        m_sealedBoundary = m_head.resumePoint.boundary;
        m_codec = {};
        if (m_records.size() > 4 * BlockSize) { // A large message has passed.
            m_records = {};
            m_compressed = {};
        }
        m_records.clear();
        m_restated.clear();
        m_lastRestated = m_publishedEvents = 0;
        m_inTransaction = false;
    }
    return writeNotes();
}

Status CaptureWriter::writeNotes()
{
    if (m_capture->m_hasNewBookmarks.exchange(false))
        TUSK_CHECK(append(CaptureFile::Bookmarks, encodeBookmarks(m_capture->bookmarks())));
    // The guard's thread adds samples, and must not wait for a disk that is stuck.
    std::unique_lock lock(m_samplesMutex);
    const QList<StreamSample> samples = std::exchange(m_unwrittenSamples, {});
    lock.unlock();
    constexpr qsizetype SamplesPerChunk = 10'000;
    for (qsizetype first = 0; first < samples.size(); first += SamplesPerChunk)
        TUSK_CHECK(append(CaptureFile::Samples, encodeSamples(samples.mid(first, SamplesPerChunk))));
    return {};
}

Result<CaptureFile::Extent> CaptureWriter::append(CaptureFile::ChunkType type, QByteArrayView head, QByteArrayView body)
{
    CaptureFile &file = *m_capture->m_file;
    if (!m_capture->source().keepsNewest)
        return file.append(type, head, body);
    makeRoom(CaptureFile::chunkSize(head, body));
    const qint64 start = file.position();
    TUSK_TRY(extent, file.append(type, head, body));
    if (type == CaptureFile::Block)
        m_blockStarts.push_back(start);
    return extent;
}

void CaptureWriter::makeRoom(qint64 size)
{
    CaptureFile &file = *m_capture->m_file;
    const auto isOldestAhead = [&] { return !m_blockStarts.empty() && m_blockStarts.front() >= file.position(); };
    const auto dropUpTo = [&](qint64 end) {
        for (; isOldestAhead() && m_blockStarts.front() < end; m_blockStarts.pop_front())
            m_capture->dropOldestBlock();
    };
    if (file.position() + size > m_limit.bytes) {
        dropUpTo(INT64_MAX);
        file.cutAndContinueAt(m_ringStart);
    }
    dropUpTo(file.position() + size);
    if (!isOldestAhead())
        file.cutAndContinueAt(file.position());
}

Status CaptureWriter::checkLimit(size_t payloadSize)
{
    constexpr qint64 RoomForHeads = 4 << 10;
    const auto fits = [&] {
        return m_capture->file().size() + qint64(m_records.size() + payloadSize) + RoomForHeads <= m_limit.bytes;
    };
    if (!fits())
        TUSK_CHECK(seal());
    if (fits())
        return {};
    return fail(Error::Kind::File,
                tr("The capture stopped at its size limit of %1.").arg(formatBytes(double(m_limit.bytes))),
                tr("It holds all that came before. Raise the limit, or keep only the newest events."));
}

Status CaptureWriter::checkFreeSpace()
{
    const CaptureFile &file = m_capture->file();
    if (file.size() < m_sizeAtSpaceCheck + SpareDiskSpace / 8)
        return {};
    const QStorageInfo disk(file.path().isEmpty() ? QStandardPaths::writableLocation(QStandardPaths::CacheLocation)
                                                  : file.path());
    if (disk.isValid() && disk.bytesAvailable() < SpareDiskSpace)
        return fail(Error::Kind::File,
                    tr("The capture stopped at %1, as its disk has only %2 left.")
                        .arg(formatBytes(double(file.size())), formatBytes(double(disk.bytesAvailable()))));
    m_sizeAtSpaceCheck = file.size();
    return {};
}

} // namespace Tusk
