#include "protocol/wire/byte_reader.h"

#include "protocol/base/text.h"

namespace Tusk {

Status ByteReader::lengthError(std::string_view messageName) const
{
    if (m_overran)
        return fail(Error::Kind::Protocol, tr("The %1 message is cut short: its fields need more than its %2 bytes.")
                                               .arg(toQString(messageName))
                                               .arg(m_size));
    return fail(Error::Kind::Protocol, tr("The %1 message has %2 bytes, but its fields end after %3.")
                                           .arg(toQString(messageName))
                                           .arg(m_size)
                                           .arg(position()));
}

} // namespace Tusk
