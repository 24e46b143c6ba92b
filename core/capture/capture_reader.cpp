#include "core/capture/capture_reader.h"

#include "core/capture/record_codec.h"
#include "protocol/base/text.h"

#include <zstd.h>

namespace Tusk {
namespace {

tl::unexpected<Error> damaged(const Capture::Block &block, const QString &why)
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
    if (m_loadedOffset == block.extent.offset)
        return viewOf(m_records);

    m_loadedOffset = 0;
    TUSK_CHECK(m_capture->file().read(block.extent, m_compressed));
    const quint64 size = ZSTD_getFrameContentSize(m_compressed.constData(), m_compressed.size());
    if (size > LargestBlock)
        return damaged(block, tr("its size is impossible"));
    if (quint64(m_records.capacity()) > 16 * size)
        m_records.clear();
    m_records.resize(qsizetype(size));
    const size_t outcome = ZSTD_decompressDCtx(m_decompressor.get(), m_records.data(), size, m_compressed.constData(),
                                               m_compressed.size());
    if (ZSTD_isError(outcome))
        return damaged(block, ZSTD_getErrorName(outcome));
    m_loadedOffset = block.extent.offset;
    return viewOf(m_records);
}

Status CaptureReader::visit(const Capture::Block &block, const Visitor &visitor)
{
    return decode(block, visitor, INT64_MAX, nullptr);
}

Status CaptureReader::inspect(qint64 number, QList<MessageField> &fields, const Visitor &visitor)
{
    const auto visitOne = [&](qint64 each, const Record &record, const Event &event) {
        if (each == number)
            visitor(each, record, event);
        return each < number;
    };
    return decode(m_capture->block(m_capture->blockOf(number)), visitOne, number, &fields);
}

Status CaptureReader::decode(const Capture::Block &block, const Visitor &visitor, qint64 traceFrom,
                             QList<MessageField> *fields)
{
    TUSK_TRY(bytes, records(block));
    const std::unique_ptr<Decoder> decoder = makeDecoder(m_capture->source().plugin);
    RecordCodec codec;
    qint64 number = block.firstEvent;
    for (ByteReader in(bytes); in.remaining() > 0;) {
        const Record record = codec.read(in);
        if (in.overran())
            return damaged(block, tr("a record is cut short"));
        if (number == traceFrom) {
            fields->clear();
            decoder->traceInto(fields);
        }
        TUSK_TRY(events, decoder->decode(record));
        for (const Event &event : events) {
            if (!visitor(number++, record, event))
                return {};
        }
    }
    if (number != block.firstEvent + block.summary.events)
        return damaged(block, tr("it does not hold the events that its index counts"));
    return {};
}

} // namespace Tusk
