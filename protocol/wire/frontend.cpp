#include "protocol/wire/frontend.h"

#include "protocol/wire/byte_writer.h"

namespace Tusk::Frontend {

QByteArray startup(const QMap<QString, QString> &parameters, quint32 version)
{
    ByteWriter out;
    out.int32(version);
    for (const auto &[name, value] : parameters.asKeyValueRange())
        out.cString(name.toUtf8()).cString(value.toUtf8());
    return out.byte(0).packet();
}

QByteArray sslRequest()
{
    return ByteWriter().int32(80877103).packet();
}
QByteArray cancelRequest(qint32 pid, QByteArrayView key)
{
    return ByteWriter().int32(80877102).int32(pid).bytes(key).packet();
}
QByteArray password(QByteArrayView text)
{
    return ByteWriter().cString(text).message('p');
}
QByteArray saslInitialResponse(QByteArrayView mechanism, QByteArrayView data)
{
    return ByteWriter().cString(mechanism).int32(data.size()).bytes(data).message('p');
}
QByteArray saslResponse(QByteArrayView data)
{
    return ByteWriter().bytes(data).message('p');
}
QByteArray query(QByteArrayView sql)
{
    return ByteWriter().cString(sql).message('Q');
}

QByteArray parse(QByteArrayView sql, const QList<Parameter> &parameters)
{
    ByteWriter out;
    out.cString("").cString(sql).int16(parameters.size());
    for (const Parameter &parameter : parameters)
        out.int32(parameter.type);
    return out.message('P');
}

QByteArray bind(const QList<Parameter> &parameters, const QList<bool> &binaryColumns)
{
    ByteWriter out;
    out.cString("").cString("").int16(parameters.size());
    for (const Parameter &parameter : parameters)
        out.int16(parameter.binary);
    out.int16(parameters.size());
    for (const Parameter &parameter : parameters) {
        if (parameter.value)
            out.int32(parameter.value->size()).bytes(*parameter.value);
        else
            out.int32(-1);
    }
    out.int16(binaryColumns.size());
    for (const bool binary : binaryColumns)
        out.int16(binary);
    return out.message('B');
}

QByteArray describeStatement()
{
    return ByteWriter().byte('S').cString("").message('D');
}
QByteArray describePortal()
{
    return ByteWriter().byte('P').cString("").message('D');
}
QByteArray execute()
{
    constexpr qint32 AllRows = 0;
    return ByteWriter().cString("").int32(AllRows).message('E');
}
QByteArray sync()
{
    return ByteWriter().message('S');
}
QByteArray copyData(QByteArrayView data)
{
    return ByteWriter().bytes(data).message('d');
}
QByteArray copyDone()
{
    return ByteWriter().message('c');
}
QByteArray copyFail(QByteArrayView reason)
{
    return ByteWriter().cString(reason).message('f');
}
QByteArray terminate()
{
    return ByteWriter().message('X');
}

} // namespace Tusk::Frontend
