#include "protocol/wire/backend.h"

#include "protocol/base/text.h"
#include "protocol/wire/byte_reader.h"

namespace Tusk::Backend {

Result<Authentication> parseAuthentication(std::string_view body)
{
    ByteReader in(body);
    const Authentication message{.code = in.int32(), .data = in.rest()};
    TUSK_CHECK(in.finish("Authentication"));
    return message;
}

Result<BackendKeyData> parseBackendKeyData(std::string_view body)
{
    ByteReader in(body);
    const qint32 pid = in.int32();
    const std::string_view key = in.take(std::clamp<size_t>(in.remaining(), 4, 256));
    TUSK_CHECK(in.finish("BackendKeyData"));
    return BackendKeyData{pid, toBytes(key)};
}

Result<ParameterStatus> parseParameterStatus(std::string_view body)
{
    ByteReader in(body);
    ParameterStatus message{.name = toQString(in.cString()), .value = toQString(in.cString())};
    TUSK_CHECK(in.finish("ParameterStatus"));
    return message;
}

Result<NegotiateProtocolVersion> parseNegotiateProtocolVersion(std::string_view body)
{
    ByteReader in(body);
    NegotiateProtocolVersion message{.version = in.uint32()};
    for (quint32 left = in.uint32(); left > 0 && !in.overran(); --left)
        message.rejectedOptions.append(toQString(in.cString()));
    TUSK_CHECK(in.finish("NegotiateProtocolVersion"));
    return message;
}

Result<Notification> parseNotification(std::string_view body)
{
    ByteReader in(body);
    const Notification message{.pid = in.int32(), .channel = in.cString(), .payload = in.cString()};
    TUSK_CHECK(in.finish("NotificationResponse"));
    return message;
}

Result<ServerMessage> parseServerMessage(std::string_view body)
{
    ByteReader in(body);
    ServerMessage message;
    while (const char code = in.byte())
        message.fields.insert(code, toQString(in.cString()));
    TUSK_CHECK(in.finish("ErrorResponse or NoticeResponse"));
    return message;
}

Result<QList<ColumnDescription>> parseRowDescription(std::string_view body)
{
    ByteReader in(body);
    QList<ColumnDescription> columns;
    for (int left = in.uint16(); left > 0 && !in.overran(); --left) {
        columns.append({.name = toQString(in.cString()),
                        .table = in.uint32(),
                        .tableColumn = in.int16(),
                        .type = in.uint32(),
                        .typeSize = in.int16(),
                        .typeModifier = in.int32(),
                        .binary = in.int16() == 1});
    }
    TUSK_CHECK(in.finish("RowDescription"));
    return columns;
}

Result<QList<quint32>> parseParameterDescription(std::string_view body)
{
    ByteReader in(body);
    QList<quint32> types;
    for (int left = in.uint16(); left > 0 && !in.overran(); --left)
        types.append(in.uint32());
    TUSK_CHECK(in.finish("ParameterDescription"));
    return types;
}

Status parseDataRow(std::string_view body, std::vector<RawValue> &values)
{
    ByteReader in(body);
    values.clear();
    for (int left = in.uint16(); left > 0 && !in.overran(); --left) {
        const qint32 size = in.int32();
        values.push_back(size == -1 ? RawValue() : in.take(quint32(size)));
    }
    return in.finish("DataRow");
}

Result<QString> parseCommandComplete(std::string_view body)
{
    ByteReader in(body);
    QString tag = toQString(in.cString());
    TUSK_CHECK(in.finish("CommandComplete"));
    return tag;
}

Result<CopyResponse> parseCopyResponse(std::string_view body)
{
    ByteReader in(body);
    const CopyResponse message{.binary = in.byte() == 1, .columnCount = in.uint16()};
    in.take(2 * message.columnCount);
    TUSK_CHECK(in.finish("CopyResponse"));
    return message;
}

Result<TransactionState> parseReadyForQuery(std::string_view body)
{
    if (body != "I" && body != "T" && body != "E")
        return fail(Error::Kind::Protocol, tr("A ReadyForQuery message has no valid transaction state."));
    return TransactionState(body[0]);
}

Error unexpectedMessage(char tag, const QString &during)
{
    return {.kind = Error::Kind::Protocol,
            .message = tr("The server sent an unexpected message (type 0x%1) during %2.")
                           .arg(uint(quint8(tag)), 2, 16, QChar('0'))
                           .arg(during)};
}

} // namespace Tusk::Backend
