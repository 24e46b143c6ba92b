#include "core/event/source_info.h"

namespace Tusk {
namespace {

const QStringList &modeNames()
{
    static const QStringList names = {"live", "copy", "consume", "listen"};
    return names;
}

} // namespace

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
            {"server_version", plugin.serverVersion}};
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
                               .serverVersion = json["server_version"].toInt()}};
    const QJsonObject options = json["options"].toObject();
    for (const QString &name : options.keys())
        info.plugin.options.insert(name, options[name].toString());
    return info;
}

} // namespace Tusk
