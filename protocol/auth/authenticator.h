#pragma once

#include "protocol/auth/scram.h"
#include "protocol/wire/backend.h"

namespace Tusk {

/// Answers the server's Authentication messages, with no I/O.
class Authenticator
{
public:
    Authenticator(const QString &user, const QString &password);

    /// The message to send back; empty when none is due.
    Result<QByteArray> respond(const Backend::Authentication &request);
    bool isDone() const { return m_done; }

private:
    QByteArray m_user;
    QByteArray m_password;
    std::optional<ScramClient> m_scram;
    bool m_done = false;
};

} // namespace Tusk
