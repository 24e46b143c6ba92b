#include "core/query/console_files.h"

#include "core/sql/mask.h"
#include "core/text/whole_file.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStandardPaths>

namespace Tusk {
namespace {

constexpr int ConsoleFileVersion = 1;

QString consoleFile(const QString &name)
{
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/console");
    folder.mkpath(".");
    return folder.filePath(name);
}

Result<QJsonArray> readItems(const QString &path)
{
    QFile file(path);
    if (!file.exists())
        return QJsonArray();
    if (!file.open(QFile::ReadOnly))
        return fail(Error::Kind::File, tr("Cannot read %1: %2.").arg(path, file.errorString()));
    const QJsonObject json = QJsonDocument::fromJson(file.readAll()).object();
    if (json["version"].toInt() > ConsoleFileVersion)
        return fail(Error::Kind::Refused, tr("A newer Tuskscope wrote %1, so it is left as it is.").arg(path));
    if (!json["items"].isArray())
        return fail(Error::Kind::File, tr("%1 is damaged.").arg(path), tr("Delete it to start again."));
    return json["items"].toArray();
}

Status writeItems(const QString &path, const QJsonArray &items)
{
    const QJsonObject json = {{"version", ConsoleFileVersion}, {"items", items}};
    QSaveFile file(path);
    if (!file.open(QFile::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(QJsonDocument(json).toJson()) < 0 || !commitWhole(file))
        return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(path, file.errorString()));
    return {};
}

} // namespace

QString QueryHistory::usualPath()
{
    return consoleFile("history.json");
}

Result<QList<HistoryEntry>> QueryHistory::read() const
{
    TUSK_TRY(items, readItems(m_path));
    QList<HistoryEntry> entries;
    for (const QJsonValue item : items)
        entries.append({QDateTime::fromString(item["time"].toString(), Qt::ISODate), item["server"].toString(),
                        item["sql"].toString()});
    return entries;
}

Status QueryHistory::add(HistoryEntry entry) const
{
    if (entry.sql.size() > LongestSql)
        return {};
    entry.sql = maskSecrets(entry.sql);
    QLockFile lock(m_path + ".lock");
    lock.tryLock(5000);
    TUSK_TRY(earlier, readItems(m_path));
    QJsonArray items = {
        QJsonObject{{"time", entry.time.toUTC().toString(Qt::ISODate)}, {"server", entry.server}, {"sql", entry.sql}}};
    for (const QJsonValue item : earlier) {
        if (items.size() < MostEntries && (item["sql"] != entry.sql || item["server"] != entry.server))
            items.append(item);
    }
    return writeItems(m_path, items);
}

Status QueryHistory::clear() const
{
    return writeItems(m_path, {});
}

SavedTabs SavedTabs::claim(const QString &server)
{
    const QString name =
        "tabs-" + QCryptographicHash::hash(server.toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
    for (int number = 1;; ++number) {
        SavedTabs tabs(consoleFile(QString("%1-%2.json").arg(name).arg(number)));
        tabs.m_claim = std::make_shared<QLockFile>(tabs.m_path + ".lock");
        tabs.m_claim->setStaleLockTime(0);
        if (tabs.m_claim->tryLock() || tabs.m_claim->error() != QLockFile::LockFailedError)
            return tabs;
    }
}

Result<QList<SavedTab>> SavedTabs::read() const
{
    TUSK_TRY(items, readItems(m_path));
    QList<SavedTab> tabs;
    for (const QJsonValue item : items)
        tabs.append({item["sql"].toString(), item["path"].toString(), item["modified"].toBool()});
    return tabs;
}

Status SavedTabs::write(const QList<SavedTab> &tabs) const
{
    TUSK_CHECK(readItems(m_path));
    QJsonArray items;
    for (const SavedTab &tab : tabs) {
        if (tab.sql.isEmpty() && tab.path.isEmpty())
            continue;
        const QString masked = maskSecrets(tab.sql);
        // Saving masked text over the file that it came from would lose the password, so it parts from the file.
        const bool keepsFile = !tab.isModified || masked == tab.sql;
        const bool isOnDisk = !tab.isModified && !tab.path.isEmpty();
        items.append(QJsonObject{{"sql", isOnDisk ? QString() : masked},
                                 {"path", keepsFile ? tab.path : QString()},
                                 {"modified", tab.isModified}});
    }
    if (!items.isEmpty())
        return writeItems(m_path, items);
    QFile::remove(m_path);
    return {};
}

Status checkHasNoMaskedPassword(const QString &sql)
{
    static const QRegularExpression mask(R"(password[\s='"]+\*{8}(?!\*)|:\*{8}@)",
                                         QRegularExpression::CaseInsensitiveOption);
    if (sql.contains(mask))
        return fail(Error::Kind::Refused, tr("This SQL has ******** for a password, since passwords are never saved."),
                    tr("Type the password in its place."));
    return {};
}

} // namespace Tusk
