#include "protocol/wire/byte_reader.h"

namespace Tusk {

Status ByteReader::lengthError(const char *messageName) const
{
    if (m_overran)
        return fail(
            Error::Kind::Protocol,
            tr("The %1 message is cut short: its fields need more than its %2 bytes.").arg(messageName).arg(m_size));
    return fail(
        Error::Kind::Protocol,
        tr("The %1 message has %2 bytes, but its fields end after %3.").arg(messageName).arg(m_size).arg(position()));
}

} // namespace Tusk
