#include "app/cli/object_command.h"
#include "core/change/publication_changes.h"

namespace Tusk {
namespace {

class PublicationsCommand : public ObjectCommand
{
    void declareSubcommands(Arguments &arguments) override
    {
        addListing(arguments, "list", tr("List publications"), std::bind_front(&PublicationsCommand::list, this))
            .flag("--tables", m_listsTables, tr("A line for each table that a publication names"));

        Arguments create = addChange(arguments, "create", tr("Create a publication"),
                                     std::bind_front(&PublicationsCommand::edit, this, true));
        create.flag("--all-tables", m_allTables, tr("Publish every table, also future ones"));
        declareContents(create, "--table", "--schema");

        Arguments alter = addChange(arguments, "alter", tr("Change or rename a publication"),
                                    std::bind_front(&PublicationsCommand::edit, this, false));
        alter.option("--rename", m_newName, tr("Its new name"));
        alter.option("--drop-table", m_droppedTables, tr("Stop publishing this table"));
        alter.option("--drop-schema", m_droppedSchemas, tr("Stop publishing this schema"));
        declareContents(alter, "--add-table", "--add-schema");

        addChange(arguments, "drop", tr("Drop a publication"), applying([this] { return dropPublication(name()); }));
    }

    void declareContents(Arguments &arguments, const char *tableOption, const char *schemaOption)
    {
        arguments.option(tableOption, m_tables, tr("Publish this table"));
        arguments.option(schemaOption, m_schemas, tr("Publish every table of this schema"));
        arguments.option("--publish", m_operations, tr("Some of insert,update,delete,truncate"));
        arguments.option("--columns", m_columns, tr("Only these columns")).valueName("TABLE=A,B");
        arguments.option("--where", m_filters, tr("Only these rows")).valueName("TABLE=CONDITION");
        arguments.option("--via-root", m_viaRoot, tr("Publish partitions as their root")).choices({"on", "off"});
        arguments.option("--generated", m_generated, tr("Publish stored generated columns")).choices({"on", "off"});
        arguments.option("--identity", m_identities, tr("Set a table's replica identity"))
            .valueName("TABLE=default|full|nothing|INDEX");
        arguments.flag("--fix-identity", m_mends, tr("Give tables the replica identity that they need"));
    }

    Result<ExitStatus> list(Connection &connection, const Context &context) const
    {
        TUSK_TRY(publications, readPublications(connection, context));
        QList<TextRow> rows;
        for (const Publication &each : publications) {
            QStringList tables;
            for (const PublishedTable &table : each.tables) {
                tables.append(table.label());
                if (m_listsTables)
                    rows.append(
                        {each.name, table.schema, table.name, cell(table.columns.join(',')), cell(table.rowFilter)});
            }
            if (!m_listsTables)
                rows.append({each.name, each.owner, flagCell(each.hasAllTables), each.schemas.join(','),
                             isForPeople() && tables.size() > 3 ? each.scopeText() : tables.join(','),
                             each.operations.join(','), flagCell(each.viaPartitionRoot),
                             flagCell(each.hasGeneratedColumns)});
        }
        const QString columns = m_listsTables ? "publication schema table columns row_filter"
                                              : "name owner all_tables schemas tables operations via_root generated";
        return print(TableColumn::fromNames(columns.split(' ')), rows);
    }

    Result<ExitStatus> edit(bool isNew, Connection &connection, const Context &context) const
    {
        const QStringList operations = publishableOperations(connection.serverVersion());
        PublicationEdit change{.wanted = {.name = name(), .hasAllTables = m_allTables, .operations = operations},
                               .mendsIdentities = m_mends};
        if (!isNew) {
            TUSK_TRY(before, readPublication(connection, name(), context));
            change.before = change.wanted = before;
        }
        TUSK_CHECK(takeOptions(change.wanted));
        TUSK_TRY(tables, readTables(connection, context));
        const TableFinder find = [&](const QString &table) { return findTable(connection, tables, table, context); };
        TUSK_CHECK(takeTables(change.wanted, find));
        for (const auto &[name, identity] : m_identities.asKeyValueRange()) {
            TUSK_TRY(table, find(name));
            TUSK_TRY(choices, IdentityChoices::read(connection, context));
            TUSK_TRY(choice, choices.find(table, identity));
            change.identities.insert(table.oid, choice);
        }
        Result<ExitStatus> status = apply(connection, editPublication(change), context);
        if (!status && !status.error().fix.isEmpty())
            status.error().hint += ' ' + tr("With --fix-identity this is run as part of the change:");
        return status;
    }

    Status takeOptions(Publication &wanted) const
    {
        wanted.name = m_newName.isEmpty() ? wanted.name : m_newName;
        wanted.viaPartitionRoot = m_viaRoot.isEmpty() ? wanted.viaPartitionRoot : m_viaRoot == u"on";
        wanted.hasGeneratedColumns = m_generated.isEmpty() ? wanted.hasGeneratedColumns : m_generated == u"on";
        if (!m_operations.isEmpty()) {
            QStringList asked = commaSeparatedNames(m_operations.toLower());
            wanted.operations = {"insert", "update", "delete", "truncate"};
            wanted.operations.removeIf([&](const QString &operation) { return asked.removeAll(operation) == 0; });
            if (!asked.isEmpty())
                return fail(Error::Kind::Input, tr("\"%1\" is not insert, update, delete or truncate.").arg(asked[0]));
        }
        for (const QString &schema : m_droppedSchemas) {
            if (!wanted.schemas.removeOne(schema))
                return fail(Error::Kind::Input, tr("The publication does not name the schema %1.").arg(schema));
        }
        wanted.schemas += m_schemas;
        wanted.schemas.removeDuplicates();
        return {};
    }

    using TableFinder = std::function<Result<CatalogTable>(const QString &)>;

    Status takeTables(Publication &wanted, const TableFinder &find) const
    {
        const auto placeOf = [&](const QString &name, bool adds) -> Result<qsizetype> {
            TUSK_TRY(table, find(name));
            const qsizetype place =
                std::ranges::find_if(wanted.tables,
                                     [&](const PublishedTable &entry) {
                                         return entry.schema == table.schema && entry.name == table.name;
                                     }) -
                wanted.tables.begin();
            if (place == wanted.tables.size() && !adds)
                return fail(Error::Kind::Input, tr("The publication does not name %1.").arg(table.label()));
            if (place == wanted.tables.size())
                wanted.tables.append({table.schema, table.name});
            return place;
        };
        for (const QString &name : m_droppedTables) {
            TUSK_TRY(place, placeOf(name, false));
            wanted.tables.removeAt(place);
        }
        for (const QString &name : m_tables)
            TUSK_CHECK(placeOf(name, true));
        for (const auto &[name, columns] : m_columns.asKeyValueRange()) {
            TUSK_TRY(place, placeOf(name, false));
            wanted.tables[place].columns = commaSeparatedNames(columns);
        }
        for (const auto &[name, filter] : m_filters.asKeyValueRange()) {
            TUSK_TRY(place, placeOf(name, false));
            wanted.tables[place].rowFilter = filter.trimmed();
        }
        return {};
    }

    QStringList m_tables, m_droppedTables, m_schemas, m_droppedSchemas;
    QMap<QString, QString> m_columns, m_filters, m_identities;
    QString m_newName, m_operations, m_viaRoot, m_generated;
    bool m_allTables = false;
    bool m_mends = false;
    bool m_listsTables = false;
};

const CommandRegistration<PublicationsCommand> publicationsRegistration("publications",
                                                                        QT_TR_NOOP("List and manage publications"));

} // namespace
} // namespace Tusk
