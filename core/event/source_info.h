#pragma once

#include "protocol/replication/plugins.h"

#include <QJsonObject>

namespace Tusk {

enum class WatchMode { Live, Copy, Consume, Listen };

/// Where events come from. A capture stores it, so it holds no secret.
struct SourceInfo
{
    WatchMode mode = WatchMode::Live;
    QString slot; ///< The one copied or consumed.
    QString server;
    QString database;
    QString systemId;
    qint64 timeline = 0;
    PluginSetup plugin;
    QString subset;           ///< If only some events were saved: which, in words.
    bool keepsNewest = false; ///< The file is a ring, in which new blocks overwrite the oldest.

    QStringList publications() const { return parsePublicationNames(plugin.options.value("publication_names")); }
    /// "Copy of slot shipping".
    QString title() const;

    QJsonObject toJson() const;
    static SourceInfo fromJson(const QJsonObject &json);
};

std::shared_ptr<const TableCatalog> tableCatalogFromJson(const QJsonArray &tables);

/// A stream's state at one moment. A position of zero is unknown; a sample with none marks a break in the sampling.
struct StreamSample
{
    Timestamp time; ///< By the server's clock.
    Lsn server;
    Lsn received;
    Lsn confirmed; ///< Of the slot that is copied or consumed.
    std::optional<double> lagSeconds;
    qint64 events = 0; ///< So far.

    qint64 lagBytes() const { return std::max<qint64>(server - received, 0); }
};

} // namespace Tusk
