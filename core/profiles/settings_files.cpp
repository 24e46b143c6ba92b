#include "core/profiles/settings_files.h"

#include "core/profiles/connection_string.h"
#include "protocol/base/text_file.h"
#include "protocol/client/keywords.h"

#include <QDir>

#include <yaml-cpp/yaml.h>

namespace Tusk {
namespace {

Result<std::optional<Keywords>> readServiceSection(const QString &path, const QString &name)
{
    TUSK_TRY(text, readTextFile(path));
    std::optional<Keywords> section;
    int number = 0;
    for (const QString &untrimmed : text.split('\n')) {
        const QString line = untrimmed.trimmed();
        const QString place = tr("%1, line %2").arg(path, QString::number(++number));
        if (line.startsWith('[') && section)
            break;
        if (line.startsWith('[' + name + ']'))
            section.emplace();
        else if (section && !line.isEmpty() && !line.startsWith('#')) {
            const QString key = line.section('=', 0, 0);
            if (key == "service")
                return fail(Error::Kind::Input, tr("%1: a service cannot name another.").arg(place));
            if (!line.contains('=') || key != key.trimmed())
                return fail(Error::Kind::Input, tr("%1: this is not keyword=value.").arg(place),
                            tr("There must be no space before the \"=\"."));
            if (!Keyword::find(key))
                return fail(Error::Kind::Input,
                            tr("%1: the parameter \"%2\" is unknown or not supported.").arg(place, key));
            if (!section->contains(key))
                section->insert(key, line.section('=', 1));
        }
    }
    return section;
}

Result<Keywords> keywordsFromYaml(const YAML::Node &root, const QString &path)
{
    const YAML::Node map = root.IsMap() ? root["pgsql"] : YAML::Node();
    if (!map || !map.IsMap())
        return fail(Error::Kind::Input, tr("%1 has no \"pgsql:\" map.").arg(path),
                    tr("Indent url, or host, port, dbname, user and password, under it."));
    Keywords keywords;
    for (const auto &entry : map) {
        const QString key = QString::fromStdString(entry.first.Scalar());
        if (!entry.second.IsScalar() && !entry.second.IsNull())
            return fail(Error::Kind::Input, tr("%1: %2 must be a single value.").arg(path, key),
                        tr("Put it in quotes."));
        if (entry.second.IsScalar())
            keywords[key] = QString::fromStdString(entry.second.Scalar());
    }
    TUSK_TRY(fromUrl, parseConnectionString(keywords.take("url")));
    keywords.insert(fromUrl);
    return keywords;
}

} // namespace

Result<KeywordSource> readService(const QString &name)
{
    const QStringList paths = {qEnvironmentVariable("PGSERVICEFILE", QDir::homePath() + "/.pg_service.conf"),
                               qEnvironmentVariable("PGSYSCONFDIR", "/etc/postgresql-common") + "/pg_service.conf"};
    for (const QString &path : paths) {
        if (!QFile::exists(path) && path != qEnvironmentVariable("PGSERVICEFILE"))
            continue;
        TUSK_TRY(section, readServiceSection(path, name));
        if (section)
            return KeywordSource{tr("service %1").arg(name), *section};
    }
    return fail(Error::Kind::Input, tr("The service \"%1\" was not found.").arg(name),
                tr("It is looked for in %1 and %2.").arg(paths[0], paths[1]));
}

Result<KeywordSource> readConfigFile(const QStringList &candidates)
{
    const auto path = std::ranges::find_if(candidates, [](const QString &each) { return QFile::exists(each); });
    if (path == candidates.end())
        return fail(Error::Kind::File, tr("There is no configuration file at %1.").arg(candidates.join(tr(" or "))));
    TUSK_TRY(text, readTextFile(*path));
    try {
        TUSK_TRY(keywords, keywordsFromYaml(YAML::Load(text.toStdString()), *path));
        return KeywordSource{QFileInfo(*path).fileName(), keywords};
    } catch (const YAML::Exception &error) {
        return fail(
            Error::Kind::Input,
            tr("%1, line %2: %3.").arg(*path, QString::number(error.mark.line + 1), QString::fromStdString(error.msg)));
    }
}

} // namespace Tusk
