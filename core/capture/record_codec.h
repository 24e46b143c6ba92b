#pragma once

#include "core/text/text_buffer.h"
#include "protocol/replication/record.h"
#include "protocol/wire/byte_reader.h"

namespace Tusk {

/// A block's records before compression: each is its type, then its size and the steps in LSN and time from the
/// record before as variable-length numbers, then its payload. Use one codec per block.
class RecordCodec
{
public:
    void write(const Record &record, TextBuffer &out)
    {
        constexpr size_t LongestHeader = 31;
        char *at = out.reserve(LongestHeader);
        *at++ = char(record.type);
        at = writeNumber(at, record.payload.size());
        at = writeNumber(at, foldSign(record.lsn.value - std::exchange(m_lsn, record.lsn.value)));
        at = writeNumber(at, foldSign(record.time.micros - std::exchange(m_time, record.time.micros)));
        out.commit(at);
        out << record.payload;
    }

    /// Check `in.overran()` afterwards.
    Record read(ByteReader &in)
    {
        const auto type = Record::Type(in.byte());
        const quint64 size = readNumber(in);
        m_lsn += unfoldSign(readNumber(in));
        m_time += unfoldSign(readNumber(in));
        return {type, {m_lsn}, {qint64(m_time)}, in.take(size)};
    }

private:
    static quint64 foldSign(quint64 step) { return step << 1 ^ quint64(qint64(step) >> 63); }
    static quint64 unfoldSign(quint64 folded) { return folded >> 1 ^ -(folded & 1); }

    static char *writeNumber(char *at, quint64 number)
    {
        for (; number >= 0x80; number >>= 7)
            *at++ = char(number | 0x80);
        *at++ = char(number);
        return at;
    }

    static quint64 readNumber(ByteReader &in)
    {
        quint64 number = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = in.read<quint8>();
            number |= quint64(byte & 0x7f) << shift;
            if (byte < 0x80)
                break;
        }
        return number;
    }

    quint64 m_lsn = 0;
    quint64 m_time = 0;
};

} // namespace Tusk
