#include "core/capture/capture_writer.h"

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
    if (old.mode != WatchMode::Consume || old.slot != source.slot)
        return refuse(tr("is not a capture of consuming slot %1").arg(source.slot));
    if (old.systemId != source.systemId || old.timeline != source.timeline || old.database != source.database)
        return refuse(tr("comes from another server, timeline or database"));
    if (old.plugin.name != source.plugin.name || old.plugin.options != source.plugin.options)
        return refuse(tr("was written with other publications or plugin options"));
    return {};
}

} // namespace

CaptureWriter::CaptureWriter(CapturePtr capture)
    : m_capture(std::move(capture)), m_compressor(ZSTD_createCCtx(), ZSTD_freeCCtx)
{
    ZSTD_CCtx_setParameter(m_compressor.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(m_compressor.get(), ZSTD_c_checksumFlag, 1);
    m_head.resumePoint = m_capture->resumePoint();
    m_sealedBoundary = m_head.resumePoint.boundary;
}

CaptureWriter::~CaptureWriter()
{
    std::ignore = seal();
}

Result<std::unique_ptr<CaptureWriter>> CaptureWriter::open(const QString &path, const SourceInfo &source)
{
    const bool exists = QFileInfo::exists(path);
    if (exists && source.mode != WatchMode::Consume)
        return fail(Error::Kind::Refused, tr("%1 exists, and a capture never overwrites a file.").arg(path),
                    tr("Name a new file."));
    TUSK_TRY(capture, exists ? Capture::open(path, true) : Capture::create(path, source));
    if (exists)
        TUSK_CHECK(checkResumable(capture->source(), source, path));
    return std::unique_ptr<CaptureWriter>(new CaptureWriter(capture));
}

Status CaptureWriter::add(const Record &record, Events events)
{
    if (events.empty())
        return {};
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
        m_head.summary.include(event);
        m_head.resumePoint.advance(event);
    }
    m_codec.write(record, m_records);
    if (record.type == Record::Type::Plugin || record.type == Record::Type::Superseded) {
        m_inTransaction = events.back().inTransaction && !events.back().is(ClosingKinds);
        m_openXid = events.back().xid;
    }
    return m_records.size() >= BlockSize ? seal() : Status();
}

void CaptureWriter::restateContext(const Event &event)
{
    const bool isKnown = event.inTransaction == m_inTransaction && (!m_inTransaction || event.xid == m_openXid);
    if (!isKnown && !event.is(OpeningKinds))
        m_codec.write({.type = Record::Type::Transaction, .payload = viewOf(transactionPayload(event))}, m_records);
}

void CaptureWriter::restate(const Relation &relation)
{
    m_lastRestated = relation.serial;
    if (relation.oid != 0 && m_restated.insert(relation.serial).second) // With no OID, each message describes itself.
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

Status CaptureWriter::seal()
{
    CaptureFile &file = *m_capture->m_file;
    m_sealBy = QDeadlineTimer(std::chrono::minutes(1)); // Samples keep coming when events do not.
    if (m_records.size() > 0 || m_head.resumePoint.boundary != m_sealedBoundary) {
        TUSK_CHECK(checkFreeSpace());
        m_compressed.resize(qsizetype(ZSTD_compressBound(m_records.size())));
        const size_t size = ZSTD_compress2(m_compressor.get(), m_compressed.data(), m_compressed.size(),
                                           m_records.view().data(), m_records.size());
        if (ZSTD_isError(size))
            return fail(Error::Kind::File, tr("Cannot compress a block: %1.").arg(ZSTD_getErrorName(size)));
        TUSK_TRY(extent,
                 file.append(CaptureFile::Block, m_head.toBytes(), {m_compressed.constData(), qsizetype(size)}));
        m_capture->publish(m_head, {.extent = extent});

        m_head = {.resumePoint = m_head.resumePoint};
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

    const std::lock_guard lock(m_samplesMutex);
    constexpr qsizetype SamplesPerChunk = 10'000;
    for (; !m_unwrittenSamples.isEmpty(); m_unwrittenSamples = m_unwrittenSamples.mid(SamplesPerChunk))
        TUSK_CHECK(file.append(CaptureFile::Samples, encodeSamples(m_unwrittenSamples.mid(0, SamplesPerChunk)), {}));
    return {};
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
