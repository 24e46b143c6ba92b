#include "tests/connect/fixtures.h"

#include "platform/account.h"
#include "protocol/base/quoting.h"
#include "tests/support/program.h"

namespace Tusk::Testing {

QString writePrivateFile(const QString &path, const QByteArray &content)
{
    QDir().mkpath(QFileInfo(path).path());
    QFile file(path);
    if (!file.open(QFile::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(content) < 0)
        must(Status(fail(Error::Kind::File, "Cannot write " + path)));
    return path;
}

void runTool(const QString &program, const QStringList &arguments)
{
    Program tool(arguments, program);
    if (tool.finish() != 0)
        must(Status(fail(Error::Kind::Refused, program + " failed", tool.errors())));
}

ScopedVariables::ScopedVariables(const QStringList &assignments)
{
    for (const QString &assignment : assignments) {
        const QByteArray name = assignment.section('=', 0, 0).toUtf8();
        m_earlier.insert(name, qgetenv(name));
        qputenv(name, assignment.section('=', 1).toUtf8());
    }
}

ScopedVariables::~ScopedVariables()
{
    for (const auto &[name, value] : m_earlier.asKeyValueRange()) {
        if (value.isNull())
            qunsetenv(name);
        else
            qputenv(name, value);
    }
}

void SecureServer::makeCertificates() const
{
    runTool("sh", {"-ec", R"(cd "$0"
key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
openssl req -x509 $key -keyout ca.key -out ca.crt -subj '/O=Example/CN=Example root'
openssl req -x509 $key -keyout other-ca.key -out other-ca.crt -subj '/CN=Other root'
signed='-CA ca.crt -CAkey ca.key -sha384 -addext basicConstraints=CA:FALSE'
openssl req -x509 $key $signed -keyout server.key -out server.crt -subj /CN=ignored.test \
    -addext 'subjectAltName=DNS:localhost,DNS:*.db.test'
openssl req -x509 $key $signed -keyout client.key -out client.crt -subj /CN=cert_user
openssl pkey -in client.key -aes256 -passout 'pass:open sesame' -out locked.key
printf '[ca]\ndefault_ca=c\n[c]\ndatabase=index\ndefault_md=sha256\ndefault_crl_days=9\n' > ca.conf
touch index
openssl ca -config ca.conf -cert ca.crt -keyfile ca.key -revoke server.crt
openssl ca -config ca.conf -cert ca.crt -keyfile ca.key -gencrl -out revoked.crl
cp client.key shared.key
chmod 600 *.key
chmod 644 shared.key)",
                   folder()});
}

SecureServer::SecureServer()
{
    makeCertificates();
    if (const auto account = Platform::unprivilegedAccount()) {
        for (const char *name : {"", "server.key", "server.crt", "ca.crt"})
            Platform::giveTo(*account, m_folder.filePath(name));
    }
    m_server =
        std::make_unique<TestServer>(SandboxOptions{.settings = {{"ssl", "on"},
                                                                 {"ssl_cert_file", m_folder.filePath("server.crt")},
                                                                 {"ssl_key_file", m_folder.filePath("server.key")},
                                                                 {"ssl_ca_file", m_folder.filePath("ca.crt")},
                                                                 {"listen_addresses", "127.0.0.1,::1"},
                                                                 {"unix_socket_directories", folder()}}});
    m_server->sql("SET password_encryption = 'md5'; CREATE ROLE md5_user LOGIN PASSWORD 'secret'; SET "
                  "password_encryption = 'scram-sha-256'");
    const QStringList roles = {"trust_user", "clear_user", "scram_user", "cert_user",
                               "gss_user",   "tls_only",   "plain_only", "nowhere"};
    for (const QString &role : roles + QStringList{Platform::userName()}) {
        if (role != "postgres")
            m_server->sql(QString("CREATE ROLE %1 LOGIN PASSWORD 'secret'").arg(quoteIdentifier(role)));
    }
    QFile rules(m_server->sandbox().dataFolder() + "/pg_hba.conf");
    QVERIFY(rules.open(QFile::WriteOnly));
    rules.write(QString(R"(local all "%1" peer
local all all scram-sha-256
host all trust_user all trust
host all clear_user all password
host all md5_user all md5
host all gss_user all gss
hostssl all cert_user all cert
hostssl all tls_only all scram-sha-256
hostnossl all plain_only all scram-sha-256
host all cert_user,tls_only,plain_only,nowhere all reject
host all all all scram-sha-256
)")
                    .arg(Platform::userName())
                    .toUtf8());
    rules.close();
    m_server->set("work_mem", "4MB"); // For its reload.
}

ConnectionConfig SecureServer::config(const QString &user, const QMap<QString, QString> &keywords) const
{
    ConnectionConfig config = m_server->config();
    config.keywords.insert({{"user", user}, {"password", "secret"}});
    config.keywords.insert(keywords);
    return config;
}

} // namespace Tusk::Testing
