#include "protocol/replication/plugins.h"

#include "protocol/base/quoting.h"
#include "protocol/replication/pgoutput_decoder.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

using Options = QMap<QString, QString>;

Options pgoutputDefaults(const PluginSetup &setup)
{
    const int major = setup.serverVersion / 10000;
    Options options = {{"proto_version", QString::number(std::clamp(major - 12, 1, 4))}};
    if (major >= 14)
        options.insert("messages", "true");
    return options;
}

struct Plugin
{
    const char *name;
    std::unique_ptr<Decoder> (*create)(const PluginSetup &);
    Options (*defaults)(const PluginSetup &);
};

constexpr Plugin KnownPlugins[] = {
    {"pgoutput", [](const PluginSetup &) -> std::unique_ptr<Decoder> { return std::make_unique<PgoutputDecoder>(); },
     pgoutputDefaults},
};

const Plugin *findPlugin(const QString &name)
{
    const auto *found =
        std::ranges::find_if(KnownPlugins, [&](const Plugin &plugin) { return name == QLatin1String(plugin.name); });
    return found == std::end(KnownPlugins) ? nullptr : found;
}

} // namespace

std::unique_ptr<Decoder> makeDecoder(const PluginSetup &setup)
{
    const Plugin *plugin = findPlugin(setup.name);
    return plugin ? plugin->create(setup) : std::make_unique<Decoder>();
}

QMap<QString, QString> withDefaultOptions(const PluginSetup &setup)
{
    const Plugin *plugin = findPlugin(setup.name);
    Options options = plugin ? plugin->defaults(setup) : Options();
    options.insert(setup.options);
    return options;
}

QString publicationNamesOption(const QStringList &publications)
{
    QStringList quoted;
    for (const QString &name : publications)
        quoted.append(quoteIdentifier(name));
    return quoted.join(',');
}

QStringList parsePublicationNames(const QString &option)
{
    static const QRegularExpression identifier(R"re("((?:[^"]|"")+)"|([^\s,"]+))re");
    QStringList names;
    for (const QRegularExpressionMatch &match : identifier.globalMatch(option))
        names.append(match.hasCaptured(1) ? match.captured(1).replace("\"\"", "\"") : match.captured(2).toLower());
    return names;
}

} // namespace Tusk
