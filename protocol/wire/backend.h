#pragma once

#include "protocol/base/result.h"

#include <optional>
#include <string_view>
#include <vector>

/// The messages that a server sends, named as in the protocol manual. Views point into the parsed body.
namespace Tusk::Backend {

enum Tag : char {
    AuthenticationTag = 'R',
    BackendKeyDataTag = 'K',
    BindCompleteTag = '2',
    CommandCompleteTag = 'C',
    CopyBothResponseTag = 'W',
    CopyDataTag = 'd',
    CopyDoneTag = 'c',
    CopyInResponseTag = 'G',
    CopyOutResponseTag = 'H',
    DataRowTag = 'D',
    EmptyQueryResponseTag = 'I',
    ErrorResponseTag = 'E',
    NegotiateProtocolVersionTag = 'v',
    NoDataTag = 'n',
    NoticeResponseTag = 'N',
    NotificationResponseTag = 'A',
    ParameterDescriptionTag = 't',
    ParameterStatusTag = 'S',
    ParseCompleteTag = '1',
    ReadyForQueryTag = 'Z',
    RowDescriptionTag = 'T',
};

struct Authentication
{
    enum Code : qint32 {
        Ok = 0,
        Cleartext = 3,
        Md5 = 5,
        Gss = 7,
        Sspi = 9,
        Sasl = 10,
        SaslContinue = 11,
        SaslFinal = 12
    };
    qint32 code = Ok;
    std::string_view data;
};

struct BackendKeyData
{
    qint32 pid = 0;
    QByteArray key;
};

struct ParameterStatus
{
    QString name;
    QString value;
};

struct NegotiateProtocolVersion
{
    quint32 version = 0;
    QStringList rejectedOptions;
};

struct Notification
{
    qint32 pid = 0;
    std::string_view channel;
    std::string_view payload;
};

struct ColumnDescription
{
    QString name;
    quint32 table = 0;
    qint16 tableColumn = 0;
    quint32 type = 0;
    qint16 typeSize = 0;
    qint32 typeModifier = -1;
    bool binary = false;
};

/// CopyInResponse, CopyOutResponse and CopyBothResponse.
struct CopyResponse
{
    bool binary = false;
    int columnCount = 0;
};

enum class TransactionState : char { Idle = 'I', Open = 'T', Failed = 'E' };

/// One column of a DataRow; empty for NULL.
using RawValue = std::optional<std::string_view>;

Result<Authentication> parseAuthentication(std::string_view body);
Result<BackendKeyData> parseBackendKeyData(std::string_view body);
Result<ParameterStatus> parseParameterStatus(std::string_view body);
Result<NegotiateProtocolVersion> parseNegotiateProtocolVersion(std::string_view body);
Result<Notification> parseNotification(std::string_view body);
/// For ErrorResponse and NoticeResponse.
Result<ServerMessage> parseServerMessage(std::string_view body);
Result<QList<ColumnDescription>> parseRowDescription(std::string_view body);
Result<QList<quint32>> parseParameterDescription(std::string_view body);
/// Refills `values`, so that a row costs no allocation.
Status parseDataRow(std::string_view body, std::vector<RawValue> &values);
Result<QString> parseCommandComplete(std::string_view body);
Result<CopyResponse> parseCopyResponse(std::string_view body);
Result<TransactionState> parseReadyForQuery(std::string_view body);

/// The error for a message that has no place at this point.
Error unexpectedMessage(char tag, const QString &during);

} // namespace Tusk::Backend
