#pragma once

#include <QByteArray>
#include <QList>
#include <QMap>

#include <optional>

/// The messages that a client sends, named as in the protocol manual.
namespace Tusk::Frontend {

constexpr quint32 Protocol30 = 0x00030000;
constexpr quint32 Protocol32 = 0x00030002;

/// A value for a `$n` placeholder. No value is NULL; type 0 lets the server infer it.
struct Parameter
{
    std::optional<QByteArray> value;
    quint32 type = 0;
    bool binary = false;
};

QByteArray startup(const QMap<QString, QString> &parameters, quint32 version = Protocol30);
QByteArray sslRequest();
QByteArray cancelRequest(qint32 pid, QByteArrayView key);
QByteArray password(QByteArrayView text);
QByteArray saslInitialResponse(QByteArrayView mechanism, QByteArrayView data);
QByteArray saslResponse(QByteArrayView data);
QByteArray query(QByteArrayView sql);

// The extended protocol, on the unnamed statement and portal.
QByteArray parse(QByteArrayView sql, const QList<Parameter> &parameters);
QByteArray bind(const QList<Parameter> &parameters, const QList<bool> &binaryColumns = {});
QByteArray describeStatement();
QByteArray describePortal();
QByteArray execute();
QByteArray sync();

QByteArray copyData(QByteArrayView data);
QByteArray copyDone();
QByteArray copyFail(QByteArrayView reason);
QByteArray terminate();

} // namespace Tusk::Frontend
