#pragma once

#include "core/profiles/settings_files.h"
#include "protocol/client/connection_config.h"

namespace Tusk {

struct ResolvedConnection
{
    ConnectionConfig config;
    /// Where each keyword's value came from.
    QMap<QString, QString> origins;
    /// What was given and has no effect, as sentences.
    QStringList notes;
};

/// A profile, which may be empty, and settings that win over its own.
struct ConnectionRequest
{
    /// The profile with the overrides written into it.
    Profile merged() const;

    Profile profile;
    QList<KeywordSource> overrides;
};

/// Merges the sources, first wins, then the service file and the PG* variables, as libpq does.
/// DATABASE_URL is used, whole, only when nothing else names a server: its password is never sent elsewhere.
Result<ResolvedConnection> resolveKeywords(QList<KeywordSource> sources);
/// The same, with the profile after the `overrides`, and with its tunnel, password command and read-only.
Result<ResolvedConnection> resolveProfile(const Profile &profile, QList<KeywordSource> overrides = {});

/// Takes what psql's -d does: a URI, keyword=value pairs or a database's name.
Result<Keywords> parseDatabaseArgument(const QString &text);
Result<ConnectionConfig> resolveConnection(const QString &databaseArgument);

} // namespace Tusk
