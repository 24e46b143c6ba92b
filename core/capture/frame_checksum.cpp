#include "core/capture/frame_checksum.h"

#include "protocol/wire/byte_writer.h"

#include <xxhash.h>

namespace Tusk {

static QByteArray checksumOf(QByteArrayView frame)
{
    return ByteWriter().int64(XXH3_64bits(frame.data(), frame.size())).body();
}

void appendChecksum(QByteArray &frame)
{
    frame += checksumOf(frame);
}

bool passesChecksum(QByteArrayView body)
{
    constexpr qsizetype FlagsOffset = 4;
    constexpr char HasOwnChecksum = 0x04;
    constexpr qsizetype ChecksumSize = sizeof(XXH64_hash_t);
    return body.size() > ChecksumSize &&
           ((body[FlagsOffset] & HasOwnChecksum) || body.endsWith(checksumOf(body.chopped(ChecksumSize))));
}

} // namespace Tusk
