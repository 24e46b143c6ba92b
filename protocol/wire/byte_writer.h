#pragma once

#include <QByteArray>
#include <QtEndian>

namespace Tusk {

/// Builds big-endian fields.
class ByteWriter
{
public:
    template <typename Integer>
    ByteWriter &write(Integer value)
    {
        char encoded[sizeof(Integer)];
        qToBigEndian(value, encoded);
        return bytes({encoded, sizeof(Integer)});
    }

    ByteWriter &byte(char value) { return write(quint8(value)); }
    ByteWriter &int16(qint64 value) { return write(quint16(value)); }
    ByteWriter &int32(qint64 value) { return write(quint32(value)); }
    ByteWriter &int64(quint64 value) { return write(value); }
    ByteWriter &cString(QByteArrayView text) { return bytes(text).byte(0); }

    ByteWriter &bytes(QByteArrayView bytes)
    {
        m_bytes.append(bytes);
        return *this;
    }

    QByteArray body() const { return m_bytes; }
    /// The body behind its length, as start-up packets are sent.
    QByteArray packet() const { return ByteWriter().int32(m_bytes.size() + 4).bytes(m_bytes).body(); }
    /// The body behind a tag and its length.
    QByteArray message(char tag) const { return tag + packet(); }

private:
    QByteArray m_bytes;
};

} // namespace Tusk
