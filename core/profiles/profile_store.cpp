#include "core/profiles/profile_store.h"

#include "protocol/base/text_file.h"
#include "protocol/client/keywords.h"

#include "core/text/whole_file.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QSaveFile>
#include <QStandardPaths>
#include <QUuid>

namespace Tusk {
namespace {

QJsonObject profileToJson(const Profile &profile)
{
    QJsonObject keywords;
    for (const auto &[name, value] : profile.keywords.asKeyValueRange()) {
        if (const Keyword *keyword = Keyword::find(name); keyword && keyword->kind != Keyword::Secret)
            keywords.insert(name, value);
    }
    return {{"id", profile.id},
            {"name", profile.name},
            {"color", profile.color},
            {"keywords", keywords},
            {"read_only", profile.readOnly},
            {"uses_keychain", profile.usesKeychain},
            {"ssh", profile.sshDestination},
            {"password_command", profile.passwordCommand},
            {"pool_size", profile.poolSize},
            {"pool_idle_seconds", qint64(profile.poolIdleTimeout.count())},
            {"channels", QJsonArray::fromStringList(profile.channels)},
            {"wal_volume_bytes", profile.walVolumeBytes}};
}

Profile profileFromJson(const QJsonValue &json)
{
    const Profile usual;
    Profile profile{.id = json["id"].toString(json["name"].toString()),
                    .name = json["name"].toString(),
                    .color = json["color"].toString(),
                    .readOnly = json["read_only"].toVariant().toBool(),
                    .usesKeychain = json["uses_keychain"].toBool(),
                    .sshDestination = json["ssh"].toString(),
                    .passwordCommand = json["password_command"].toString(),
                    .poolSize = std::clamp(json["pool_size"].toInt(usual.poolSize), 1, Profile::LargestPool),
                    .poolIdleTimeout =
                        std::chrono::seconds(json["pool_idle_seconds"].toInteger(usual.poolIdleTimeout.count())),
                    .channels = json["channels"].toVariant().toStringList(),
                    .walVolumeBytes = json["wal_volume_bytes"].toInteger()};
    const QVariantMap keywords = json["keywords"].toObject().toVariantMap();
    for (const auto &[name, value] : keywords.asKeyValueRange())
        profile.keywords.insert(name, value.toString());
    return profile;
}

} // namespace

QString ProfileStore::usualPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/tuskscope/profiles.json";
}

QString ProfileStore::newId()
{
    return QUuid::createUuid().toString(QUuid::WithoutBraces);
}

Result<QList<Profile>> ProfileStore::all() const
{
    QList<Profile> profiles;
    if (!QFile::exists(m_path))
        return profiles;
    TUSK_TRY(text, readTextFile(m_path));
    QJsonParseError error;
    const QByteArray bytes = text.toUtf8();
    const QJsonDocument file = QJsonDocument::fromJson(bytes, &error);
    if (file.isNull())
        return fail(Error::Kind::File,
                    tr("%1, line %2: %3.")
                        .arg(m_path, QString::number(bytes.left(error.offset).count('\n') + 1), error.errorString()),
                    tr("Mend the file, or move it away to start afresh."));
    if (file["version"].toInt() > Version)
        return fail(Error::Kind::File, tr("%1 was written by a newer Tuskscope.").arg(m_path),
                    tr("Upgrade to use it."));
    if (!file["profiles"].isArray())
        return fail(Error::Kind::File, tr("%1 has no list of profiles.").arg(m_path));
    for (const auto &entry : file["profiles"].toArray())
        profiles.append(profileFromJson(entry));
    std::ranges::sort(profiles, {}, [](const Profile &profile) { return profile.name.toCaseFolded(); });
    return profiles;
}

Result<Profile> ProfileStore::findByName(const QString &name) const
{
    TUSK_TRY(profiles, all());
    QStringList names;
    for (const Profile &profile : profiles) {
        if (profile.name.compare(name, Qt::CaseInsensitive) == 0)
            return profile;
        names.append(profile.name);
    }
    return fail(Error::Kind::Input, tr("There is no profile named \"%1\".").arg(name),
                names.isEmpty() ? tr("None is saved yet.") : tr("These are saved: %1.").arg(names.join(", ")));
}

Result<Profile> ProfileStore::findById(const QString &id) const
{
    TUSK_TRY(profiles, all());
    const auto found = std::ranges::find(profiles, id, &Profile::id);
    if (found == profiles.end())
        return fail(Error::Kind::Input, tr("The profile has been deleted."));
    return *found;
}

Result<Profile> ProfileStore::save(Profile profile) const
{
    profile.name = profile.name.trimmed();
    if (profile.name.isEmpty())
        return fail(Error::Kind::Input, tr("A profile needs a name."));
    if (profile.id.isEmpty())
        profile.id = newId();
    TUSK_CHECK(rewrite([&](QList<Profile> &profiles) -> Status {
        profiles.removeIf([&](const Profile &other) { return other.id == profile.id; });
        for (const Profile &other : profiles) {
            if (other.name.compare(profile.name, Qt::CaseInsensitive) == 0)
                return fail(Error::Kind::Input, tr("There is already a profile named \"%1\".").arg(other.name),
                            tr("Choose another name."));
        }
        profiles.append(profile);
        return {};
    }));
    return profile;
}

Status ProfileStore::update(const QString &id, const std::function<void(Profile &)> &change) const
{
    return rewrite([&](QList<Profile> &profiles) {
        if (const auto found = std::ranges::find(profiles, id, &Profile::id); found != profiles.end())
            change(*found);
        return Status();
    });
}

Status ProfileStore::remove(const QString &id) const
{
    return rewrite([&](QList<Profile> &profiles) {
        profiles.removeIf([&](const Profile &profile) { return profile.id == id; });
        return Status();
    });
}

Status ProfileStore::rewrite(const std::function<Status(QList<Profile> &)> &change) const
{
    QDir().mkpath(QFileInfo(m_path).path());
    QLockFile lock(m_path + ".lock");
    if (!lock.tryLock(1000))
        return fail(Error::Kind::File, tr("Cannot lock %1 for writing.").arg(m_path),
                    tr("Check the folder's permissions, and try again."));
    TUSK_TRY(profiles, all());
    TUSK_CHECK(change(profiles));

    QJsonArray entries;
    std::ranges::transform(profiles, std::back_inserter(entries), profileToJson);
    QSaveFile file(m_path);
    if (!file.open(QFile::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(QJsonDocument({{"version", Version}, {"profiles", entries}}).toJson()) < 0 || !commitWhole(file))
        return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(m_path, file.errorString()));
    return {};
}

} // namespace Tusk
