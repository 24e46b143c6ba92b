#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/table_output.h"
#include "app/options/connection_options.h"
#include "core/profiles/link_report.h"
#include "core/query/script.h"
#include "protocol/client/keywords.h"

namespace Tusk {
namespace {

class CheckCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        m_output.declare(arguments);
    }

    Result<ExitStatus> run(const Context &context) override
    {
        TUSK_TRY(resolved, m_connection.resolveWithOrigins());
        QList<TextRow> rows;
        for (const auto &[name, value] : resolved.config.keywords.asKeyValueRange())
            rows.append({name, Keyword::isSecret(name) ? QString("********") : value, resolved.origins.value(name)});

        const Result<LinkReport> report = LinkReport::gather(resolved.config, context);
        for (const auto &[label, value] : report ? securityFacts(report->security) : LinkFacts())
            rows.append({label, value, tr("the server")});
        TUSK_CHECK(m_output.print(TableColumn::fromNames({"setting", "value", "from"}), rows));
        TUSK_CHECK(report);
        for (const ServerMessage &notice : report->notices)
            say(notice.severity() + ": " + describeServerMessage(notice));
        say(report->summary());
        return ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
    TableOutput m_output;
};

const CommandRegistration<CheckCommand>
    checkRegistration("check", QT_TR_NOOP("Try a connection, and show where its settings come from"));

} // namespace
} // namespace Tusk
