#include "core/capture/block_excerpt.h"

namespace Tusk {

void BlockExcerpt::offer(qint64 firstNumber, const Record &record, Events events, bool matches)
{
    constexpr size_t LargestExcerpt = 128 << 10;
    // No decoder needs one change of a row in order to read the next.
    if (!matches && events.size() == 1 && events.front().is(RowKinds))
        return;
    m_isTooLarge = m_isTooLarge || m_records.size() + record.payload.size() > LargestExcerpt;
    if (m_isTooLarge)
        return;
    m_codec.write(record, m_records);
    m_firstNumbers.push_back(firstNumber);
}

void BlockExcerpt::visit(const PluginSetup &plugin, const CaptureReader::Visitor &visitor) const
{
    const std::unique_ptr<Decoder> decoder = makeDecoder(plugin);
    RecordCodec codec;
    ByteReader in(m_records.view());
    for (qint64 number : m_firstNumbers) {
        const Record record = codec.read(in);
        const Events events = decoder->decode(record).value_or(Events());
        for (const Event &event : events) {
            if (!visitor(number++, record, event))
                return;
        }
    }
}

} // namespace Tusk
