#include "app/cli/change_options.h"
#include "app/cli/notification_output.h"
#include "app/options/connection_options.h"
#include "core/notify/sending.h"
#include "core/queue/follow_queue.h"
#include "core/text/moment.h"

namespace Tusk {
namespace {

class QueueCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        arguments.requireCommand();
        declareShared(arguments);

        Arguments init = action(arguments, Action::Init, "init", tr("Create the schema, table, index and trigger"));
        m_change.declare(init);

        Arguments publish = action(arguments, Action::Publish, "publish", tr("Insert a message"));
        publish.option("JSON", m_json, tr("Its data")).required();
        m_change.declare(publish);

        Arguments fetch = action(arguments, Action::Fetch, "fetch", tr("Show stored messages"));
        declareTime(fetch, "--from", m_query.from, &Moment::first,
                    tr("The first date or time; UTC unless it has an offset"))
            .required();
        declareTime(fetch, "--to", m_query.to, &Moment::last, tr("The last time, or the last whole day (now)"));
        fetch.option("--where", m_query.conditions, tr("Only those whose data has this")).valueName("KEY=VALUE");
        m_output.declare(fetch);

        Arguments follow =
            action(arguments, Action::Follow, "follow", tr("Show each message once, even across a disconnection"));
        declareTime(follow, "--from", m_query.from, &Moment::first, tr("Begin with the stored ones since then"));
        follow.option("--duration", m_duration, tr("End after this long"));
        m_output.declare(follow);
    }

    Result<ExitStatus> run(const Context &context) override
    {
        TUSK_TRY(config, m_connection.resolve());
        if (m_action == Action::Follow) {
            const QueueFollowOptions options{m_query.table, m_query.channel, m_query.from, {.duration = m_duration}};
            return m_output.run([&](StreamSink &sink) { return followQueue(config, options, sink, context); });
        }

        TUSK_TRY(opened, Connection::open(config, context));
        Connection &connection = *opened;
        if (m_action == Action::Fetch)
            return m_output.run([&](StreamSink &sink) { return fetchQueue(connection, m_query, sink, context); });

        const Planner planner = [this](Connection &server, const Context &limits) {
            return m_action == Action::Init ? planQueueInit(server, m_query.table, limits)
                                            : planPublish(server, m_query.table, m_query.channel, m_json, limits);
        };
        return m_change.run(connection, planner, context).transform_error(explainNotifyError);
    }

private:
    enum class Action { Init, Publish, Fetch, Follow };

    /// These may stand before or after the action.
    void declareShared(Arguments &arguments)
    {
        m_connection.declare(arguments);
        arguments.option("--table", m_query.table, tr("The queue table (%1)").arg(DefaultQueueTable));
    }

    Arguments action(Arguments &parent, Action which, const char *name, const QString &description)
    {
        Arguments own = parent.command(name, description, [this, which] { m_action = which; });
        declareShared(own);
        if (which != Action::Init)
            own.option("CHANNEL", m_query.channel, tr("The channel")).required();
        return own;
    }

    static Arguments::Option declareTime(Arguments &arguments, const char *name, std::optional<Timestamp> &target,
                                         Timestamp Moment::*end, const QString &help)
    {
        const auto take = [&target, end](const QString &text) {
            return parseMoment(text, QTimeZone::utc()).transform([&](const Moment &moment) { target = moment.*end; });
        };
        return arguments.option(name, take, help).valueName("TIME");
    }

    ConnectionOptions m_connection;
    ChangeOptions m_change;
    NotificationOutput m_output;
    Action m_action = Action::Init;
    QueueQuery m_query;
    QString m_json;
    std::chrono::milliseconds m_duration{0};
};

const CommandRegistration<QueueCommand> queueRegistration("queue", QT_TR_NOOP("Work with a table of messages"));

} // namespace
} // namespace Tusk
