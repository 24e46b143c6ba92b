#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

/// Pairs of a label and its value.
using LinkFacts = QList<std::pair<QString, QString>>;

/// A few words for a status bar: "TLS, verified".
QString summarizeSecurity(const LinkSecurity &security);
/// What that protects against, as a sentence.
QString explainSecurity(const LinkSecurity &security);
/// The cipher, the authentication and the certificate.
LinkFacts securityFacts(const LinkSecurity &security);

/// What a trial connection found.
struct LinkReport
{
    static Result<LinkReport> gather(const ConnectionConfig &config, const Context &context);
    QString summary() const;

    QString server;
    QString user;
    QString version;
    LinkSecurity security;
    bool isPooled = false;
    QList<ServerMessage> notices; ///< What the server said at start-up.
};

} // namespace Tusk
