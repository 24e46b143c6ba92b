#pragma once

#include "protocol/auth/scram.h"
#include "protocol/wire/backend.h"

#include <functional>

namespace Tusk {

/// The methods that libpq's `require_auth` lets a server ask for.
Result<QStringList> parseRequireAuth(const QString &text);

/// Answers the server's Authentication messages, with no I/O.
class Authenticator
{
public:
    struct Options
    {
        QString user;
        /// Called only once the server has asked in a way that we accept.
        std::function<Result<QString>()> password;
        QString requireAuth;
        QString channelBinding = "prefer";
        QByteArray certificate; ///< The server's, in DER; empty without TLS.
    };

    explicit Authenticator(Options options) : m_options(std::move(options)) {}

    /// The message to send back; empty when none is due.
    Result<QByteArray> respond(const Backend::Authentication &request);
    bool isDone() const { return m_done; }
    /// Empty until the server asks for one.
    const QString &method() const { return m_method; }

private:
    Status accept(const QString &method);
    Result<QByteArray> beginSasl(const QByteArrayList &mechanisms);
    Status finish();

    Options m_options;
    QString m_method;
    std::optional<ScramClient> m_scram;
    bool m_done = false;
};

} // namespace Tusk
