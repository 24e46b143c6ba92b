#pragma once

#include "core/capture/capture_reader.h"
#include "core/capture/record_codec.h"

namespace Tusk {

/// The few matching records of a block, with those that their decoding needs. It spares a second pass over the rest.
class BlockExcerpt
{
public:
    /// Offer it each of the block's records in turn.
    void offer(qint64 firstNumber, const Record &record, Events events, bool matches);
    /// False if it was offered nothing, or too much for an excerpt to pay.
    bool isUsable() const { return !m_firstNumbers.empty() && !m_isTooLarge; }
    void visit(const PluginSetup &plugin, const CaptureReader::Visitor &visitor) const;

private:
    RecordCodec m_codec;
    TextBuffer m_records;
    std::vector<qint64> m_firstNumbers;
    bool m_isTooLarge = false;
};

} // namespace Tusk
