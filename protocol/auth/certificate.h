#pragma once

#include <QDateTime>
#include <QStringList>

#include <memory>

struct x509_st;

namespace Tusk {

/// A server's X.509 certificate.
class Certificate
{
public:
    explicit Certificate(const QByteArray &der);

    /// By libpq's rules, which look at the common name unless there is an alternative name of the host's kind.
    bool matchesHost(const QString &host) const;
    /// The names and addresses that it was issued for.
    QStringList names() const;
    /// For tls-server-end-point (RFC 5929). Empty if its signature names no hash.
    QByteArray endPointHash() const;

    QString subject() const;
    QString issuer() const;
    QDateTime validFrom() const;
    QDateTime validUntil() const;
    QString fingerprint() const;
    QString pem() const;

private:
    QStringList alternativeNames(int type) const;
    QString commonName() const;

    std::unique_ptr<x509_st, void (*)(x509_st *)> m_x509;
};

} // namespace Tusk
