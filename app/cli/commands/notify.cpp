#include "app/cli/change_options.h"
#include "app/cli/console.h"
#include "app/options/connection_options.h"
#include "core/notify/probe.h"
#include "core/notify/sending.h"

namespace Tusk {
namespace {

class NotifyCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        m_change.declare(arguments);
        arguments.option("CHANNEL", m_channel, tr("Exactly as pg_notify takes it; letter case matters")).required();
        arguments.option("PAYLOAD", m_payload, tr("Any text"));
    }

    Result<ExitStatus> run(const Context &context) override
    {
        TUSK_TRY(sql, notifySql(m_channel, m_payload));
        TUSK_TRY(config, m_connection.resolve());
        TUSK_TRY(goesAhead, m_change.confirm({.statements = {sql}, .mode = ChangePlan::Mode::Plain}, config));
        if (goesAhead) {
            TUSK_TRY(connection, Connection::open(config, context));
            TUSK_CHECK(sendNotification(*connection, m_channel, m_payload, context));
        }
        return ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
    ChangeOptions m_change;
    QString m_channel;
    QString m_payload;
};

class ProbeCommand : public Command
{
public:
    void declare(Arguments &arguments) override { m_connection.declare(arguments); }

    Result<ExitStatus> run(const Context &context) override
    {
        TUSK_TRY(config, m_connection.resolve());
        TUSK_TRY(delivery, probeDelivery(config, context));
        TUSK_CHECK(delivery.status());
        TUSK_TRY(connection, Connection::open(config, context));
        TUSK_TRY(capacity, readNotifyCapacity(*connection, context));
        TUSK_CHECK(writeOutput(
            tr("%1\nThe server's queue is %2 full.\n").arg(delivery.summary(), capacity.usageText()).toStdString()));
        return ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
};

const CommandRegistration<NotifyCommand> notifyRegistration("notify", QT_TR_NOOP("Send a notification"));
const CommandRegistration<ProbeCommand>
    probeRegistration("probe", QT_TR_NOOP("Test whether notifications arrive on this route"));

} // namespace
} // namespace Tusk
