#include "protocol/auth/certificate.h"

#include "protocol/base/timestamp.h"

#include <QDateTime>
#include <QHostAddress>
#include <QtEndian>

#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace Tusk {
namespace {

QString printedBy(const std::function<void(BIO *)> &print)
{
    const std::unique_ptr<BIO, int (*)(BIO *)> memory(BIO_new(BIO_s_mem()), BIO_free);
    print(memory.get());
    char *text = nullptr;
    const long size = BIO_get_mem_data(memory.get(), &text);
    return QString::fromUtf8(text, size);
}

QString distinguishedName(const X509_NAME *name)
{
    return printedBy([name](BIO *out) { X509_NAME_print_ex(out, name, 0, XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB); });
}

QString latin1Of(const ASN1_STRING *text)
{
    return QString::fromLatin1(reinterpret_cast<const char *>(text->data), text->length);
}

QDateTime momentOf(const ASN1_TIME *time)
{
    std::tm parts = {};
    ASN1_TIME_to_tm(time, &parts);
    return {QDate(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday),
            QTime(parts.tm_hour, parts.tm_min, parts.tm_sec), UtcZone};
}

QByteArray digestOf(const X509 *certificate, const EVP_MD *algorithm)
{
    QByteArray digest(EVP_MAX_MD_SIZE, 0);
    uint size = 0;
    if (algorithm)
        X509_digest(certificate, algorithm, reinterpret_cast<uchar *>(digest.data()), &size);
    return digest.first(size);
}

X509 *parseDer(const QByteArray &der)
{
    const auto *bytes = reinterpret_cast<const uchar *>(der.constData());
    X509 *parsed = d2i_X509(nullptr, &bytes, der.size());
    return parsed ? parsed : X509_new();
}

} // namespace

Certificate::Certificate(const QByteArray &der) : m_x509(parseDer(der), X509_free) {}

QStringList Certificate::alternativeNames(int type) const
{
    auto *all = static_cast<GENERAL_NAMES *>(X509_get_ext_d2i(m_x509.get(), NID_subject_alt_name, nullptr, nullptr));
    QStringList names;
    for (int index = 0; index < sk_GENERAL_NAME_num(all); ++index) {
        const GENERAL_NAME *name = sk_GENERAL_NAME_value(all, index);
        if (name->type == type && type == GEN_DNS)
            names.append(latin1Of(name->d.dNSName));
        else if (name->type == type && name->d.ip->length == 4)
            names.append(QHostAddress(qFromBigEndian<quint32>(name->d.ip->data)).toString());
        else if (name->type == type && name->d.ip->length == 16)
            names.append(QHostAddress(name->d.ip->data).toString());
    }
    GENERAL_NAMES_free(all);
    return names;
}

QString Certificate::commonName() const
{
    const X509_NAME *subject = X509_get_subject_name(m_x509.get());
    const int index = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
    return index < 0 ? QString() : latin1Of(X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, index)));
}

bool Certificate::matchesHost(const QString &host) const
{
    const QHostAddress address(host);
    const QStringList addresses = alternativeNames(GEN_IPADD);
    QStringList patterns = alternativeNames(GEN_DNS);
    if (address.isNull() ? patterns.isEmpty() : addresses.isEmpty())
        patterns.append(commonName());
    if (!address.isNull() && addresses.contains(address.toString()))
        return true;
    const qsizetype dot = host.indexOf('.');
    return patterns.contains(host, Qt::CaseInsensitive) ||
           (dot > 0 && patterns.contains('*' + host.mid(dot), Qt::CaseInsensitive));
}

QStringList Certificate::names() const
{
    const QStringList names = alternativeNames(GEN_DNS) + alternativeNames(GEN_IPADD);
    return names.isEmpty() ? QStringList{commonName()} : names;
}

QByteArray Certificate::endPointHash() const
{
    int hash = NID_undef;
    X509_get_signature_info(m_x509.get(), &hash, nullptr, nullptr, nullptr);
    return digestOf(m_x509.get(), hash == NID_md5 || hash == NID_sha1 ? EVP_sha256() : EVP_get_digestbynid(hash));
}

QString Certificate::subject() const
{
    return distinguishedName(X509_get_subject_name(m_x509.get()));
}

QString Certificate::issuer() const
{
    return distinguishedName(X509_get_issuer_name(m_x509.get()));
}

QDateTime Certificate::validFrom() const
{
    return momentOf(X509_get0_notBefore(m_x509.get()));
}

QDateTime Certificate::validUntil() const
{
    return momentOf(X509_get0_notAfter(m_x509.get()));
}

QString Certificate::fingerprint() const
{
    return digestOf(m_x509.get(), EVP_sha256()).toHex(':').toUpper();
}

QString Certificate::pem() const
{
    return printedBy([this](BIO *out) { PEM_write_bio_X509(out, m_x509.get()); });
}

} // namespace Tusk
