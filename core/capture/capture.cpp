#include "core/capture/capture.h"

#include "core/capture/record_codec.h"
#include "protocol/base/text.h"
#include "protocol/wire/byte_writer.h"

#include <QJsonDocument>

namespace Tusk {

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

Result<CapturePtr> Capture::open(const QString &path, bool forWriting)
{
    TUSK_TRY(file, CaptureFile::open(path, forWriting));
    CapturePtr capture(new Capture(std::move(file)));
    TUSK_TRY(leftOver, capture->m_file->scan([&](const CaptureFile::Chunk &chunk) { capture->load(chunk); }));
    if (!capture->m_hasSource)
        return fail(Error::Kind::File,
                    tr("The start of %1, which says how to decode it, is missing or damaged.").arg(path));
    capture->m_wasCutShort = leftOver > 0;
    return capture;
}

Result<CapturePtr> Capture::create(const QString &path, const SourceInfo &source)
{
    TUSK_TRY(file, CaptureFile::create(path));
    TUSK_CHECK(file->append(CaptureFile::Source, QJsonDocument(source.toJson()).toJson(QJsonDocument::Compact), {}));
    CapturePtr capture(new Capture(std::move(file)));
    capture->m_source = source;
    return capture;
}

void Capture::load(const CaptureFile::Chunk &chunk)
{
    const std::optional<BlockHead> head =
        chunk.type == CaptureFile::Block ? BlockHead::fromBytes(chunk.head) : std::nullopt;
    if (head) {
        publish(*head, {.extent = chunk.body});
    } else if (chunk.type == CaptureFile::Source) {
        m_source = SourceInfo::fromJson(QJsonDocument::fromJson(toBytes(chunk.head)).object());
        m_hasSource = true;
    } else if (chunk.type == CaptureFile::Samples) {
        for (ByteReader in(chunk.head); in.remaining() > 0;) {
            StreamSample sample{.time = {in.int64()},
                                .server = {in.uint64()},
                                .received = {in.uint64()},
                                .confirmed = {in.uint64()},
                                .events = in.int64()};
            if (const qint64 lag = in.int64(); lag >= 0)
                sample.lagSeconds = double(lag) / 1e6;
            addSample(sample);
        }
    } else if (chunk.type == CaptureFile::Block || chunk.type == CaptureFile::Damaged) {
        const QByteArray gap = gapPayload(tr("The file is damaged from byte %1 to %2.")
                                              .arg(chunk.body.offset)
                                              .arg(chunk.body.offset + chunk.body.size),
                                          {});
        TextBuffer records;
        RecordCodec().write({.type = Record::Type::Gap, .payload = viewOf(gap)}, records);
        publish({.summary = {.events = 1, .kinds = kindMask(EventKind::Gap)}, .resumePoint = m_resumePoint},
                {.records = toBytes(records.view())});
    }
}

void Capture::publish(const BlockHead &head, Block block)
{
    const std::lock_guard lock(m_mutex);
    if (!m_blocks.empty() && m_blocks.back().isOpen)
        m_blocks.pop_back();
    block.summary = head.summary;
    block.firstEvent = m_blocks.empty() ? 0 : m_blocks.back().firstEvent + m_blocks.back().summary.events;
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
    return m_samples;
}

} // namespace Tusk
