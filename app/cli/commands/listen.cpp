#include "core/notify/listen.h"
#include "app/cli/console.h"
#include "app/cli/notification_output.h"
#include "app/cli/table_output.h"
#include "app/options/connection_options.h"
#include "core/notify/discovery.h"

namespace Tusk {
namespace {

Result<ChannelSuggestions> suggestChannels(const ConnectionConfig &config, const Context &context)
{
    TUSK_TRY(connection, Connection::open(config, context));
    TUSK_TRY(found, findChannels(*connection, context));
    for (const QString &note : found.notes)
        say(tr("note: %1").arg(note));
    return found;
}

class ListenCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        arguments.option("CHANNEL", m_channels, tr("Exactly as pg_notify takes it; letter case matters"));
        arguments.flag("--all", m_all, tr("Also listen on all that the channels command finds"));
        arguments.option("--duration", m_duration, tr("End after this long"));
        m_output.declare(arguments);
    }

    Result<ExitStatus> run(const Context &context) override
    {
        if (m_channels.isEmpty() && !m_all)
            return wrongUsage(tr("Name a channel, or use --all."));
        TUSK_TRY(config, m_connection.resolve());
        if (m_all) {
            TUSK_TRY(found, suggestChannels(config, context));
            m_channels += found.places.keys();
            if (m_channels.isEmpty())
                return fail(Error::Kind::Refused, tr("No channel was found in this database."), tr("Name one."));
        }
        return m_output.run(
            [&](StreamSink &sink) { return listen(config, {ChannelSet(m_channels), m_duration}, sink, context); });
    }

private:
    ConnectionOptions m_connection;
    NotificationOutput m_output;
    QStringList m_channels;
    bool m_all = false;
    std::chrono::milliseconds m_duration{0};
};

class ChannelsCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        m_output.declare(arguments);
    }

    Result<ExitStatus> run(const Context &context) override
    {
        TUSK_TRY(config, m_connection.resolve());
        TUSK_TRY(found, suggestChannels(config, context));
        QList<TextRow> rows;
        for (const auto &[channel, places] : found.places.asKeyValueRange()) {
            for (const QString &place : places)
                rows.append({channel, place});
        }
        TUSK_CHECK(m_output.print(TableColumn::fromNames({"channel", "found_in"}), rows));
        return ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
    TableOutput m_output;
};

const CommandRegistration<ListenCommand> listenRegistration("listen", QT_TR_NOOP("Show notifications as they arrive"));
const CommandRegistration<ChannelsCommand> channelsRegistration("channels",
                                                                QT_TR_NOOP("Find the channels that a database uses"));

} // namespace
} // namespace Tusk
