#include "core/capture/capture_reader.h"

#include "core/capture/frame_checksum.h"
#include "core/capture/record_codec.h"
#include "protocol/base/text.h"

#include <zstd.h>

namespace Tusk {
namespace {

std::unexpected<Error> damaged(const Capture::Block &block, const QString &why)
{
    return fail(Error::Kind::File,
                tr("The capture's block at byte %1 is damaged: %2.").arg(block.extent.offset).arg(why));
}

} // namespace

CaptureReader::CaptureReader(CapturePtr capture)
    : m_capture(std::move(capture)), m_decompressor(ZSTD_createDCtx(), ZSTD_freeDCtx)
{}

Result<std::string_view> CaptureReader::records(const Capture::Block &block)
{
    constexpr quint64 LargestBlock = (1ULL << 30) + (64 << 20);
    if (block.extent.size == 0)
        return viewOf(block.records);
    if (m_loadedBlock == block.firstEvent)
        return viewOf(m_records);

    m_loadedBlock = -1;
    TUSK_CHECK(m_capture->file().read(block.extent, m_compressed));
    if (!passesChecksum(m_compressed))
        return damaged(block, tr("its checksum is wrong"));
    const quint64 size = ZSTD_getFrameContentSize(m_compressed.constData(), m_compressed.size());
    if (size == 0 || size > LargestBlock)
        return damaged(block, tr("its size is impossible"));
    if (quint64(m_records.capacity()) > 16 * size)
        m_records.clear();
    // The size is only a claim, so memory is taken as the records come.
    ZSTD_DCtx_reset(m_decompressor.get(), ZSTD_reset_session_only);
    ZSTD_inBuffer in{m_compressed.constData(), size_t(m_compressed.size()), 0};
    ZSTD_outBuffer out{};
    for (size_t outcome = 1; outcome != 0;) {
        if (out.pos < out.size || (out.size > 0 && out.size == size))
            return damaged(block, tr("it is not of the size that it states"));
        m_records.resize(qsizetype(std::min<quint64>(size, std::max<quint64>(4 << 20, 4 * out.size))));
        out = {m_records.data(), size_t(m_records.size()), out.pos};
        outcome = ZSTD_decompressStream(m_decompressor.get(), &out, &in);
        if (ZSTD_isError(outcome))
            return damaged(block, ZSTD_getErrorName(outcome));
    }
    m_loadedBlock = block.firstEvent;
    return viewOf(m_records);
}

void CaptureReader::visitRecords(const Capture::Block &block, const RecordVisitor &visitor)
{
    const std::unique_ptr<Decoder> decoder = makeDecoder(m_capture->source().plugin);
    qint64 number = block.firstEvent;
    if (const Status read = decode(block, *decoder, number, visitor); !read) {
        const QByteArray payload = gapPayload(read.error().message, {});
        const Record gap{.type = Record::Type::Gap, .payload = viewOf(payload)};
        visitor(std::min(number, block.firstEvent + block.summary.events - 1), gap, *decoder->decode(gap));
    }
}

void CaptureReader::visit(const Capture::Block &block, const Visitor &visitor)
{
    visitRecords(block, [&visitor](qint64 number, const Record &record, Events events) {
        return std::ranges::all_of(events, [&](const Event &event) { return visitor(number++, record, event); });
    });
}

Status CaptureReader::inspect(qint64 number, QList<MessageField> &fields, const Visitor &visitor)
{
    const Capture::Block block = m_capture->block(std::max<qsizetype>(m_capture->blockOf(number), 0));
    if (number < block.firstEvent || number >= block.firstEvent + block.summary.events)
        return fail(Error::Kind::File, tr("That event is no longer in the capture."));
    const std::unique_ptr<Decoder> decoder = makeDecoder(m_capture->source().plugin);
    const auto visitOne = [&](qint64 first, const Record &record, Events events) {
        const qint64 end = first + qint64(events.size());
        if (number < end) {
            if (const std::string_view part = events[number - first].source; !part.empty())
                fields = {{tr("This event"), {}, part.data() - record.payload.data(), qsizetype(part.size())}};
            visitor(number, record, events[number - first]);
            return false;
        }
        decoder->traceInto(number == end ? &fields : nullptr);
        return true;
    };
    decoder->traceInto(number == block.firstEvent ? &fields : nullptr);
    qint64 next = block.firstEvent;
    return decode(block, *decoder, next, visitOne);
}

Status CaptureReader::decode(const Capture::Block &block, Decoder &decoder, qint64 &number,
                             const RecordVisitor &visitor)
{
    TUSK_TRY(bytes, records(block));
    RecordCodec codec;
    const qint64 end = block.firstEvent + block.summary.events;
    for (ByteReader in(bytes); in.remaining() > 0;) {
        const Record record = codec.read(in);
        if (in.overran())
            return damaged(block, tr("a record is cut short"));
        TUSK_TRY(events, decoder.decode(record));
        if (number + qint64(events.size()) > end)
            return damaged(block, tr("it holds more events than its index counts"));
        if (!visitor(number, record, events))
            return {};
        number += qint64(events.size());
    }
    return number == end ? Status() : damaged(block, tr("it holds fewer events than its index counts"));
}

} // namespace Tusk
