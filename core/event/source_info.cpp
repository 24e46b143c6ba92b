#include "core/event/source_info.h"

#include "protocol/base/text.h"

#include <QJsonArray>

namespace Tusk {
namespace {

const QStringList &modeNames()
{
    static const QStringList names = {"live", "copy", "consume", "listen"};
    return names;
}

QJsonArray namesToJson(const std::vector<std::string> &names)
{
    QJsonArray json;
    for (const std::string &name : names)
        json.append(toQString(name));
    return json;
}

std::vector<std::string> namesFromJson(const QJsonValue &json)
{
    std::vector<std::string> names;
    for (const QJsonValue name : json.toArray())
        names.push_back(name.toString().toStdString());
    return names;
}

QJsonArray tableCatalogToJson(const TableCatalog &catalog)
{
    QJsonArray tables;
    for (const auto &[name, facts] : catalog) {
        QJsonArray columns;
        for (const Column &column : facts.columns)
            columns.append(namesToJson({column.name, column.type}));
        tables.append(QJsonObject{{"schema", toQString(name.first)},
                                  {"table", toQString(name.second)},
                                  {"identity", QString(QChar(facts.identity))},
                                  {"inherited", facts.isInherited},
                                  {"key", namesToJson(facts.key)},
                                  {"generated", namesToJson(facts.generated)},
                                  {"columns", columns}});
    }
    return tables;
}

} // namespace

std::shared_ptr<const TableCatalog> tableCatalogFromJson(const QJsonArray &tables)
{
    const auto catalog = std::make_shared<TableCatalog>();
    for (const QJsonValue table : tables) {
        TableFacts &facts =
            (*catalog)[{table["schema"].toString().toStdString(), table["table"].toString().toStdString()}];
        facts = {.identity = table["identity"].toString().toStdString()[0],
                 .isInherited = table["inherited"].toBool(),
                 .key = namesFromJson(table["key"]),
                 .generated = namesFromJson(table["generated"])};
        for (const QJsonValue column : table["columns"].toArray())
            facts.columns.push_back({column[0].toString().toStdString(), column[1].toString().toStdString()});
    }
    return catalog;
}

QString SourceInfo::title() const
{
    switch (mode) {
    case WatchMode::Copy: return tr("Copy of slot %1").arg(slot);
    case WatchMode::Consume: return tr("Consuming slot %1").arg(slot);
    case WatchMode::Listen: return tr("Notifications");
    case WatchMode::Live: break;
    }
    return publications().isEmpty() ? tr("Live: all tables") : tr("Live: %1").arg(publications().join(", "));
}

QJsonObject SourceInfo::toJson() const
{
    QJsonObject options;
    for (const auto &[name, value] : plugin.options.asKeyValueRange())
        options.insert(name, value);
    return {{"mode", modeNames().at(int(mode))},
            {"slot", slot},
            {"server", server},
            {"database", database},
            {"system_id", systemId},
            {"timeline", timeline},
            {"plugin", plugin.name},
            {"options", options},
            {"encoding", plugin.databaseEncoding},
            {"server_version", plugin.serverVersion},
            {"tables", plugin.tables ? tableCatalogToJson(*plugin.tables) : QJsonArray()},
            {"subset", subset},
            {"keeps_newest", keepsNewest}};
}

SourceInfo SourceInfo::fromJson(const QJsonObject &json)
{
    SourceInfo info{.mode = WatchMode(std::max<qsizetype>(modeNames().indexOf(json["mode"].toString()), 0)),
                    .slot = json["slot"].toString(),
                    .server = json["server"].toString(),
                    .database = json["database"].toString(),
                    .systemId = json["system_id"].toString(),
                    .timeline = json["timeline"].toInteger(),
                    .plugin = {.name = json["plugin"].toString(),
                               .databaseEncoding = json["encoding"].toString(),
                               .serverVersion = json["server_version"].toInt(),
                               .tables = tableCatalogFromJson(json["tables"].toArray())},
                    .subset = json["subset"].toString(),
                    .keepsNewest = json["keeps_newest"].toBool()};
    const QJsonObject options = json["options"].toObject();
    for (const QString &name : options.keys())
        info.plugin.options.insert(name, options[name].toString());
    return info;
}

} // namespace Tusk
