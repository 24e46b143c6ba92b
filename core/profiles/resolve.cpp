#include "core/profiles/resolve.h"

#include "core/profiles/connection_string.h"
#include "protocol/client/keywords.h"

namespace Tusk {
namespace {

QList<KeywordSource> environmentSources()
{
    QList<KeywordSource> sources;
    for (const Keyword &keyword : Keyword::all()) {
        if (keyword.variable && !qEnvironmentVariableIsEmpty(keyword.variable))
            sources.append({keyword.variable, {{keyword.name, qEnvironmentVariable(keyword.variable)}}});
    }
    if (qgetenv("PGREQUIRESSL").startsWith('1'))
        sources.append({"PGREQUIRESSL", {{"sslmode", "require"}}});
    return sources;
}

/// The server settings that libpq takes from the environment. A stream pins its own under the same names.
QMap<QString, QString> environmentSettings()
{
    QMap<QString, QString> settings;
    for (const auto &[variable, setting] :
         {std::pair("PGDATESTYLE", "DateStyle"), std::pair("PGTZ", "TimeZone"), std::pair("PGGEQO", "geqo")}) {
        const QString value = qEnvironmentVariable(variable);
        if (!value.isEmpty() && value.toLower() != u"default")
            settings.insert(setting, value);
    }
    return settings;
}

std::optional<QString> firstValue(const QList<KeywordSource> &sources, const QString &name)
{
    for (const KeywordSource &source : sources) {
        if (source.keywords.contains(name))
            return source.keywords[name];
    }
    return std::nullopt;
}

} // namespace

Profile ConnectionRequest::merged() const
{
    Profile whole = profile;
    std::for_each(overrides.rbegin(), overrides.rend(),
                  [&](const KeywordSource &source) { whole.keywords.insert(source.keywords); });
    return whole;
}

Result<ResolvedConnection> resolveKeywords(QList<KeywordSource> sources)
{
    const QList<KeywordSource> environment = environmentSources();
    const bool namesServer =
        std::ranges::any_of(QStringList{"host", "hostaddr", "port", "service"},
                            [&](const QString &name) { return firstValue(sources + environment, name).has_value(); });
    // With just a database's name psql means the local server, and so must we.
    if (!namesServer && !firstValue(sources, "dbname") && !qEnvironmentVariableIsEmpty("DATABASE_URL")) {
        Result<Keywords> keywords = parseConnectionString(qEnvironmentVariable("DATABASE_URL"));
        if (!keywords)
            keywords.error().message.prepend("DATABASE_URL: ");
        TUSK_CHECK(keywords);
        sources.append({"DATABASE_URL", *keywords});
    }
    if (const QString name = firstValue(sources + environment, "service").value_or(QString()); !name.isEmpty()) {
        TUSK_TRY(service, readService(name));
        sources.append(service);
    }

    ResolvedConnection resolved;
    for (const KeywordSource &source : sources + environment) {
        for (const auto &[name, value] : source.keywords.asKeyValueRange()) {
            if (resolved.origins.contains(name))
                continue;
            resolved.config.keywords[name] = value;
            resolved.origins[name] = source.origin;
            if (const Keyword *keyword = Keyword::find(name); keyword && keyword->kind == Keyword::Unused)
                resolved.notes.append(tr("%1 (from %2) has no effect in Tuskscope.").arg(name, source.origin));
        }
    }
    resolved.config.settings = environmentSettings();
    TUSK_CHECK(checkKeywords(resolved.config));
    return resolved;
}

Result<ResolvedConnection> resolveProfile(const Profile &profile, QList<KeywordSource> overrides)
{
    overrides.append({tr("the profile"), profile.keywords});
    TUSK_TRY(resolved, resolveKeywords(overrides));
    resolved.config.readOnly = profile.readOnly;
    resolved.config.sshDestination = profile.sshDestination;
    resolved.config.passwordCommand = profile.passwordCommand;
    resolved.config.profileId = profile.id;
    return resolved;
}

Result<Keywords> parseDatabaseArgument(const QString &text)
{
    if (isConnectionString(text))
        return parseConnectionString(text);
    return text.isEmpty() ? Keywords() : Keywords{{"dbname", text}};
}

Result<ConnectionConfig> resolveConnection(const QString &databaseArgument)
{
    TUSK_TRY(keywords, parseDatabaseArgument(databaseArgument));
    TUSK_TRY(resolved, resolveKeywords({{tr("the connection string"), keywords}}));
    return resolved.config;
}

} // namespace Tusk
