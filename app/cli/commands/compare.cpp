#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/options/connection_options.h"
#include "core/compare/comparison_report.h"
#include "core/profiles/resolve.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

class CompareCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        arguments.option("--subscriber", m_subscriber, tr("The subscriber's database, as for -d"))
            .valueName("CONN")
            .required();
        arguments.option("--table", m_options.tables, tr("A table to compare (all that are subscribed)"));
        arguments.option("--format", m_format, tr("How to print the result; sql is only the repair (text)"))
            .choices({"text", "json", "sql"});
        arguments.option("--max-differences", m_options.mostDifferences, tr("Stop a table after this many (10000)"));
        arguments.option("--wait", m_options.catchUpLimit, tr("How long the subscriber may take to catch up (10s)"));
    }

    Result<ExitStatus> run(const Context &context) override
    {
        if (m_options.mostDifferences < 1)
            return wrongUsage(tr("--max-differences must be at least 1."));
        TUSK_TRY(publisherConfig, m_connection.resolve());
        TUSK_TRY(subscriberConfig, resolveConnection(m_subscriber));
        TUSK_TRY(publisher, Connection::open(publisherConfig, context));
        TUSK_TRY(subscriber, Connection::open(subscriberConfig, context));
        m_options.progress = [next = QDeadlineTimer(2s)](const QString &table, double fraction) mutable {
            if (!next.hasExpired())
                return;
            say(tr("%1% done, at %2").arg(QString::number(int(fraction * 100)), table));
            next.setRemainingTime(2s);
        };
        TUSK_TRY(comparison, compare(*publisher, *subscriber, m_options, context));
        TUSK_CHECK(writeOutput(viewOf(m_format == "json"  ? comparisonJson(comparison)
                                      : m_format == "sql" ? repairScript(comparison).toUtf8()
                                                          : comparisonText(comparison).toUtf8())));
        if (m_format != "text" && !comparison.isWhole())
            say(comparisonVerdict(comparison));
        return comparison.differs()   ? ExitStatus::FoundSomething
               : comparison.isWhole() ? ExitStatus::Done
                                      : ExitStatus::Failed;
    }

private:
    ConnectionOptions m_connection;
    CompareOptions m_options;
    QString m_subscriber;
    QString m_format = "text";
};

const CommandRegistration<CompareCommand>
    compareRegistration("compare", QT_TR_NOOP("Find where a subscriber's tables differ from the publisher's"));

} // namespace
} // namespace Tusk
