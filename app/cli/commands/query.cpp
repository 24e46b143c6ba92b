#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/table_output.h"
#include "app/options/connection_options.h"
#include "core/query/script.h"
#include "core/query/script_outline.h"
#include "core/query/sql_file.h"
#include "core/text/units.h"
#include "protocol/base/text.h"

#include <QElapsedTimer>
#include <QTimer>

namespace Tusk {
namespace {

/// Rows and COPY data go to standard output; command tags and progress to standard error.
class ResultPrinter : public ScriptHandler
{
public:
    explicit ResultPrinter(TableFormat format) : m_output(TableOutput::destination()), m_writer(format, m_output)
    {
        // It fires while we wait for the server, so the rows of a slow query are not held back.
        QObject::connect(&m_flushTimer, &QTimer::timeout,
                         [this] { m_flushed = m_flushed ? m_writer.flush() : m_flushed; });
        m_flushTimer.start(200ms);
        m_sinceProgress.start();
    }

    Status columns(const QList<Backend::ColumnDescription> &columns) override
    {
        m_writer.begin(TableColumn::fromServer(columns));
        return {};
    }

    Status row(std::span<const Backend::RawValue> values) override
    {
        TUSK_CHECK(m_flushed);
        ++m_rowCount;
        return m_writer.row(values);
    }

    Status complete(const QString &tag) override
    {
        TUSK_CHECK(m_flushed);
        TUSK_CHECK(m_writer.end());
        m_rowCount = 0;
        say(tag);
        return {};
    }

    Status copyOut(std::string_view data) override { return m_output(data); }

    void copied(qint64 bytes, qint64 total) override
    {
        if (!m_sinceProgress.hasExpired(2000))
            return;
        m_sinceProgress.start();
        say(total > 0 ? tr("copied %1 of %2").arg(formatBytes(double(bytes)), formatBytes(double(total)))
                      : tr("copied %1").arg(formatBytes(double(bytes))));
    }

    void cutShort()
    {
        if (m_rowCount > 0 && m_writer.end())
            say(tr("The result was cut short after %1.").arg(formatCount(m_rowCount, tr("row"), tr("rows"))));
    }

private:
    ByteOutput m_output;
    TableWriter m_writer;
    QTimer m_flushTimer;
    Status m_flushed;
    QElapsedTimer m_sinceProgress;
    qint64 m_rowCount = 0;
};

void sayAsynchronousMessages(Connection &connection)
{
    connection.onNotice = [](const ServerMessage &notice) {
        say(notice.severity() + ": " + describeServerMessage(notice));
    };
    connection.onNotification = [](const Backend::Notification &heard) {
        say(tr("notification on %1: %2").arg(toQString(heard.channel), toQString(heard.payload)));
    };
}

class QueryCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        m_output.declare(arguments);
        const auto sql = arguments.option("-c,--command", m_script.sql, tr("The SQL to run")).valueName("SQL");
        arguments.option("-f,--file", m_file, tr("A file of SQL to run; - is standard input"))
            .valueName("FILE")
            .excludes(sql);
        arguments.option("--param", m_parameters, tr("The value of the next $n")).valueName("VALUE");
        arguments.option("--null", m_nullMark, tr("The --param value that stands for NULL (none does)"));
        arguments.option("--copy-from", m_script.copyFrom, tr("The file for the next COPY FROM STDIN (standard input)"))
            .valueName("FILE");
        arguments.option("--copy-to", m_script.copyTo, tr("The file for the next COPY TO STDOUT (standard output)"))
            .valueName("FILE");
        arguments.option("--timeout", m_script.policy.timeLimit.duration, tr("Cancel on the server after this long"));
        arguments.option("--timeout-exempt", m_exemptions, tr("Statements that match have no time limit"))
            .valueName("REGEX");
        arguments.option("--retries", m_retries, tr("How often to retry a read after a passing failure (3)"));
        arguments.flag("--timing", m_showsTiming, tr("Say how long it took"));
    }

    Result<ExitStatus> run(const Context &context) override
    {
        if (m_script.sql.isEmpty() && m_file.isEmpty())
            return wrongUsage(tr("Give the SQL with -c or -f."));
        TUSK_CHECK(completeScript());
        TUSK_TRY(config, m_connection.resolve());
        TUSK_TRY(connection, Connection::open(config, context));
        sayAsynchronousMessages(*connection);

        ResultPrinter printer(m_output.format());
        QElapsedTimer clock;
        clock.start();
        if (const Status ran = runScript(*connection, m_script, printer, context); !ran) {
            if (ran.error().reason == Error::Reason::OutputClosed)
                return fail(ran.error());
            printer.cutShort();
            return fail(ran.error().kind, describeFailure(ran.error()) + quoteFaultyLine(ran.error()));
        }
        if (m_showsTiming)
            say(tr("time: %1").arg(formatSeconds(double(clock.nsecsElapsed()) / 1e9)));
        if (connection->transactionState() != Backend::TransactionState::Idle)
            say(tr("warning: the script left a transaction open, so it is rolled back."));
        return ExitStatus::Done;
    }

private:
    Status completeScript()
    {
        if (!m_file.isEmpty()) {
            TUSK_TRY(sql, readSqlFile(m_file));
            m_script.sql = sql;
        }
        for (const QString &value : std::as_const(m_parameters))
            m_script.parameters.append(
                {!m_nullMark.isEmpty() && value == m_nullMark ? std::nullopt : std::optional(value.toUtf8())});
        for (const QString &pattern : std::as_const(m_exemptions)) {
            TUSK_TRY(exemption, TimeLimit::parseExemption(pattern));
            m_script.policy.timeLimit.exemptions.append(exemption);
        }
        m_script.policy.retries = {int(std::min<qint64>(m_retries, INT_MAX)), [](const Error &cause, int retry) {
                                       say(tr("retry %1, after: %2").arg(QString::number(retry), cause.message));
                                   }};
        if (m_script.copyFrom.isEmpty() && m_file != u"-" && ScriptOutline(m_script.sql).fileSteps(true).size() == 1)
            m_script.copyFrom = {"-"};
        return {};
    }

    QString quoteFaultyLine(const Error &error) const
    {
        const std::optional<qsizetype> position = errorPosition(error);
        if (!position)
            return {};
        const QString before = m_script.sql.left(*position);
        const QString start =
            tr("Line %1: ").arg(before.count('\n') + 1) + before.mid(before.lastIndexOf('\n') + 1).right(60);
        const QString line = start + m_script.sql.mid(*position, 60).section('\n', 0, 0);
        return '\n' + QString(line).replace('\t', ' ') + '\n' + QString(start.size(), ' ') + '^';
    }

    ConnectionOptions m_connection;
    TableOutput m_output;
    Script m_script;
    QString m_file;
    QStringList m_parameters;
    QString m_nullMark;
    QStringList m_exemptions;
    qint64 m_retries = Retries().count;
    bool m_showsTiming = false;
};

const CommandRegistration<QueryCommand> queryRegistration("query", QT_TR_NOOP("Run SQL and print its results"));

} // namespace
} // namespace Tusk
