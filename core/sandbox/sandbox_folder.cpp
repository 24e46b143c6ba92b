#include "core/sandbox/sandbox_folder.h"

#include "core/text/whole_file.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QSaveFile>

#include <yaml-cpp/yaml.h>

namespace Tusk {
namespace {

constexpr int RecordVersion = 1;
constexpr char ConnectionFileMark[] = "# Written by Tuskscope for a sandbox, and replaced at each start.\n";

Status writePrivately(const QString &path, const QByteArray &bytes)
{
    QSaveFile file(path);
    if (!file.open(QFile::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(bytes) < 0 || !commitWhole(file))
        return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(path, file.errorString()));
    return {};
}

QString passwordIn(const QString &connectionFile)
{
    try {
        return QString::fromStdString(
            YAML::LoadFile(connectionFile.toStdString())["pgsql"]["password"].as<std::string>());
    } catch (const YAML::Exception &) {
        return {};
    }
}

} // namespace

std::optional<SandboxOptions> SandboxRecord::subscriber() const
{
    SandboxOptions options = server;
    options.port = subscriberPort;
    return subscriberPort ? std::optional(options) : std::nullopt;
}

SandboxFolder::SandboxFolder(const QString &path) : m_path(QDir::cleanPath(QFileInfo(path).absoluteFilePath())) {}

Cluster SandboxFolder::primary(const SandboxRecord &record) const
{
    return {m_path + "/primary", {record.server.binFolder}};
}

Cluster SandboxFolder::subscriber(const SandboxRecord &record) const
{
    return {m_path + "/subscriber", {record.server.binFolder}};
}

Result<std::optional<SandboxRecord>> SandboxFolder::read() const
{
    QFile file(recordFile());
    if (!file.exists()) {
        const auto everything = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;
        if (!QFileInfo(m_path).isFile() && QDir(m_path).isEmpty(everything))
            return std::nullopt;
        return fail(Error::Kind::Refused, tr("%1 is not empty, and is not a sandbox that Tuskscope made.").arg(m_path),
                    tr("Nothing in it was changed. Name a new or empty folder."));
    }
    if (!file.open(QFile::ReadOnly))
        return fail(Error::Kind::File, tr("Cannot read %1: %2.").arg(file.fileName(), file.errorString()));
    const QJsonObject json = QJsonDocument::fromJson(file.readAll()).object();
    if (json["version"].toInt() > RecordVersion)
        return fail(Error::Kind::Refused, tr("A newer Tuskscope made the sandbox in %1.").arg(m_path));
    if (json["version"].toInt() < 1)
        return fail(Error::Kind::File, tr("%1 is damaged.").arg(file.fileName()));

    SandboxRecord record{.server = {.binFolder = json["bin"].toString(),
                                    .user = json["user"].toString(),
                                    .password = passwordIn(connectionFile()),
                                    .database = json["database"].toString(),
                                    .port = quint16(json["port"].toInt())},
                         .subscriberPort = quint16(json["subscriber_port"].toInt())};
    const QJsonObject settings = json["settings"].toObject();
    for (const QString &name : settings.keys())
        record.server.settings.insert(name, settings[name].toString());
    return record;
}

Status SandboxFolder::openToServer() const
{
    const auto account = Platform::unprivilegedAccount();
    for (QString path = m_path; account && !QDir(path).isRoot();) {
        const QFileInfo parent(path = QFileInfo(path).path());
        if (parent.exists() && !parent.permission(QFile::ExeOther) && parent.ownerId() != account->user)
            return fail(Error::Kind::Refused,
                        tr("PostgreSQL will not run as root, and the user nobody cannot enter %1.").arg(path),
                        tr("Choose a folder elsewhere, such as under /var/tmp."));
    }
    if (!QDir().mkpath(m_path))
        return fail(Error::Kind::File, tr("Cannot make the folder %1.").arg(m_path));
    if (account)
        QFile::setPermissions(m_path, QFile::permissions(m_path) | QFile::ExeGroup | QFile::ExeOther);
    return {};
}

Status SandboxFolder::write(const SandboxRecord &record) const
{
    TUSK_CHECK(openToServer());
    QJsonObject settings;
    for (const auto &[name, value] : record.server.settings.asKeyValueRange())
        settings.insert(name, value);
    const QJsonObject json = {{"version", RecordVersion},   {"bin", record.server.binFolder},
                              {"user", record.server.user}, {"database", record.server.database},
                              {"port", record.server.port}, {"subscriber_port", record.subscriberPort},
                              {"settings", settings}};
    TUSK_CHECK(writePrivately(recordFile(), QJsonDocument(json).toJson()));
    return writeConnectionFile(connectionFile(), record.server);
}

Status SandboxFolder::removeClusters() const
{
    for (const QString &folder : {primary().folder, subscriber().folder}) {
        if (QFileInfo(folder).isSymLink())
            return fail(Error::Kind::Refused, tr("%1 is a link, which Tuskscope did not make.").arg(folder));
        if (!QDir(folder).removeRecursively())
            return fail(Error::Kind::File, tr("Cannot delete %1.").arg(folder));
    }
    return {};
}

Status checkConnectionFileIsOurs(const QString &path)
{
    QFile file(path);
    if (file.size() > 0 && !(file.open(QFile::ReadOnly) && file.readLine(200) == ConnectionFileMark))
        return fail(Error::Kind::Refused, tr("%1 exists, and is not a sandbox's connection file.").arg(path),
                    tr("Name another file, or move that one away."));
    return {};
}

Status writeConnectionFile(const QString &path, const SandboxOptions &server)
{
    YAML::Emitter yaml;
    yaml << YAML::BeginMap << "pgsql" << YAML::BeginMap;
    const ConnectionConfig config = server.config();
    for (const char *key : {"host", "dbname", "user", "password"})
        yaml << key << YAML::DoubleQuoted << config.keywords.value(key).toStdString();
    yaml << "port" << server.port << YAML::EndMap << YAML::EndMap;
    QDir().mkpath(QFileInfo(path).path());
    return writePrivately(path, ConnectionFileMark + QByteArray(yaml.c_str()) + '\n');
}

} // namespace Tusk
