#pragma once

#include "protocol/replication/decoder.h"
#include "protocol/replication/table_facts.h"

namespace Tusk {

/// What a decoder, and the choice of its options, depend on. A capture stores it.
struct PluginSetup
{
    QString name; ///< Empty for a capture of notifications.
    QMap<QString, QString> options;
    QString databaseEncoding = "UTF8";
    int serverVersion = 0;
    std::shared_ptr<const TableCatalog> tables;

    /// Empty facts for a table that the catalog did not list.
    const TableFacts &factsOf(const Relation &relation) const;
    /// Whether a value that contains this text can only come from a message that contains it too.
    bool sendsVerbatim(std::string_view text) const;
};

QStringList knownPluginNames();
std::unique_ptr<Decoder> makeDecoder(const PluginSetup &setup);

/// The options that the user set, with our defaults for the rest.
QMap<QString, QString> withDefaultOptions(const PluginSetup &setup);

/// The value of pgoutput's publication_names option.
QString publicationNamesOption(const QStringList &publications);
/// The names in such a value.
QStringList parsePublicationNames(const QString &option);

} // namespace Tusk
