#include "protocol/replication/plugins.h"

#include "protocol/base/quoting.h"
#include "protocol/replication/pgoutput_decoder.h"
#include "protocol/replication/test_decoding_decoder.h"
#include "protocol/replication/wal2json_decoder.h"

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

Options testDecodingDefaults(const PluginSetup &)
{
    // Not skip-empty-xacts: before PostgreSQL 17 it sends a message without its transaction.
    return {{"include-timestamp", "on"}};
}

Options wal2jsonDefaults(const PluginSetup &)
{
    return {{"format-version", "2"},
            {"include-xids", "1"},
            {"include-timestamp", "1"},
            {"include-lsn", "1"},
            {"include-pk", "1"}};
}

template <typename Type>
std::unique_ptr<Decoder> makeTextDecoder(const PluginSetup &setup)
{
    return std::make_unique<Type>(setup);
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
    {"test_decoding", makeTextDecoder<TestDecodingDecoder>, testDecodingDefaults},
    {"wal2json", makeTextDecoder<Wal2JsonDecoder>, wal2jsonDefaults},
};

const Plugin *findPlugin(const QString &name)
{
    const auto *found =
        std::ranges::find_if(KnownPlugins, [&](const Plugin &plugin) { return name == QLatin1String(plugin.name); });
    return found == std::end(KnownPlugins) ? nullptr : found;
}

/// The server folds only ASCII letters, unless its encoding has one byte to a character.
QString foldedIdentifier(QString name)
{
    std::ranges::transform(name, name.begin(), [](QChar each) { return each.unicode() < 128 ? each.toLower() : each; });
    return name;
}

} // namespace

const TableFacts &PluginSetup::factsOf(const Relation &relation) const
{
    static const TableFacts none;
    if (!tables)
        return none;
    const auto found = tables->find({relation.schema, relation.name});
    return found == tables->end() ? none : found->second;
}

bool PluginSetup::sendsVerbatim(std::string_view text) const
{
    if (name == "pgoutput" || !findPlugin(name))
        return !options.contains("binary");
    const auto isRewritten = [this](char byte) {
        return byte & 0x80 ? databaseEncoding != "UTF8" : byte < ' ' || std::strchr("'\"\\/", byte);
    };
    return std::ranges::none_of(text, isRewritten) && !text.starts_with('x'); // wal2json drops the \x of a bytea.
}

QStringList knownPluginNames()
{
    QStringList names;
    for (const Plugin &plugin : KnownPlugins)
        names.append(plugin.name);
    return names;
}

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
    return identifierList(publications, u",");
}

QStringList parsePublicationNames(const QString &option)
{
    static const QRegularExpression identifier(R"re("((?:[^"]|"")+)"|([^\s,"]+))re");
    QStringList names;
    for (const QRegularExpressionMatch &match : identifier.globalMatch(option))
        names.append(match.hasCaptured(1) ? match.captured(1).replace("\"\"", "\"")
                                          : foldedIdentifier(match.captured(2)));
    return names;
}

} // namespace Tusk
