#include "core/doctor/doctor.h"

#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/options/connection_options.h"
#include "core/doctor/report.h"
#include "core/profiles/resolve.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

class DoctorCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        arguments.option("--subscriber", m_subscriber, tr("The subscriber's database, as for -d")).valueName("CONN");
        arguments.option("--table", m_options.table, tr("Follow this table's way, and compare its rows"));
        arguments.option("--channel", m_options.channel, tr("Check this channel, and send a probe on one of our own"));
        arguments.option("--format", m_format, tr("How to print the findings (text)"))
            .choices({"text", "json", "html"});
        arguments.option("--time-limit", m_options.timeLimit, tr("For each search that can be long (2s)"));
        arguments.flag("-y,--yes", m_options.mayTakeLastSlot,
                       tr("Let a slot's copy take the last free slot or sender"));
    }

    Result<ExitStatus> run(const Context &context) override
    {
        TUSK_TRY(config, m_connection.resolve());
        if (!m_subscriber.isEmpty()) {
            TUSK_TRY(subscriber, resolveConnection(m_subscriber));
            m_options.subscriber = subscriber;
        }
        TUSK_TRY(publisher, Connection::open(config, context));
        TUSK_TRY(diagnosis, Doctor::diagnose(*publisher, m_options, context));
        TUSK_CHECK(writeOutput(viewOf(m_format == "json"   ? Doctor::reportJson(diagnosis)
                                      : m_format == "html" ? Doctor::reportHtml(diagnosis)
                                                           : Doctor::reportText(diagnosis).toUtf8())));
        return diagnosis.hasProblems() ? ExitStatus::FoundSomething : ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
    Doctor::Options m_options;
    QString m_subscriber;
    QString m_format = "text";
};

const CommandRegistration<DoctorCommand>
    doctorRegistration("doctor", QT_TR_NOOP("Say why replication or NOTIFY is broken, and how to mend it"));

} // namespace
} // namespace Tusk
