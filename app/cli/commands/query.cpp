#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/table_output.h"
#include "app/options/connection_options.h"
#include "core/query/sql_file.h"
#include "protocol/client/connection.h"

namespace Tusk {
namespace {

class ResultPrinter : public ResultHandler
{
public:
    explicit ResultPrinter(TableFormat format) : m_writer(format, TableOutput::destination()) {}

    Status columns(const QList<Backend::ColumnDescription> &columns) override
    {
        m_writer.begin(TableColumn::fromServer(columns));
        return {};
    }
    Status row(std::span<const Backend::RawValue> values) override { return m_writer.row(values); }
    Status copyOut(std::string_view data) override { return writeOutput(data); }
    Status complete(const QString &tag) override
    {
        TUSK_CHECK(m_writer.end());
        say(tag);
        return {};
    }

private:
    TableWriter m_writer;
};

class QueryCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        m_output.declare(arguments);
        const auto sql = arguments.option("-c,--command", m_sql, tr("The SQL to run")).valueName("SQL");
        arguments.option("-f,--file", m_file, tr("A file of SQL to run; - is standard input")).excludes(sql);
        arguments.option("--param", m_parameters, tr("The value of the next $n")).valueName("VALUE");
        arguments.option("--timeout", m_timeout, tr("Cancel after this long"));
    }

    Result<ExitStatus> run(const Context &context) override
    {
        if (m_sql.isEmpty() && m_file.isEmpty())
            return wrongUsage(tr("Give the SQL with -c or -f."));
        TUSK_TRY(sql, m_file.isEmpty() ? m_sql : readSqlFile(m_file));
        TUSK_TRY(config, m_connection.resolve());
        const Context limited = m_timeout > 0ms ? context.within(m_timeout) : context;
        TUSK_TRY(connection, Connection::open(config, limited));
        ResultPrinter printer(m_output.format());
        TUSK_CHECK(m_parameters.isEmpty()
                       ? connection->run(sql, printer, limited)
                       : connection->run({Statement::withText(sql, m_parameters)}, printer, limited));
        return ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
    TableOutput m_output;
    QString m_sql;
    QString m_file;
    QStringList m_parameters;
    std::chrono::milliseconds m_timeout{0};
};

const CommandRegistration<QueryCommand> queryRegistration("query", QT_TR_NOOP("Run SQL and print its results"));

} // namespace
} // namespace Tusk
