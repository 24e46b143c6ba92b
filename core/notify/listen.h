#pragma once

#include "core/stream/watch.h"

namespace Tusk {

class Connection;

/// The channels that a listener should be on. Any thread may change them while it runs; copies share one set.
class ChannelSet
{
public:
    ChannelSet() = default;
    explicit ChannelSet(const QStringList &names);

    void assign(const QStringList &names);
    QSet<QString> names() const;
    /// Goes up at each change.
    int revision() const { return m_state->revision; }
    void wakeOnChange(const CancelToken &token) const;

private:
    struct State
    {
        std::mutex mutex;
        QSet<QString> names;
        std::atomic<int> revision = 0;
        CancelToken listener;
    };
    std::shared_ptr<State> m_state = std::make_shared<State>();
};

struct ListenOptions
{
    static constexpr std::chrono::milliseconds DefaultPatience = 20s;

    ChannelSet channels;
    std::chrono::milliseconds duration = 0ms; ///< With none, until cancelled.
    /// How long the server may stay silent when asked, and how long a stuck sink may keep it waiting.
    std::chrono::milliseconds patience = DefaultPatience;
};

/// Sends notifications into the sink, until the duration is over or the context is cancelled, which is no error.
/// It reconnects after any loss and records a gap. The sink is told Streaming whenever a set of channels has taken
/// effect.
Status listen(const ConnectionConfig &config, const ListenOptions &options, StreamSink &sink, const Context &context);

SourceInfo notificationSource(const Connection &connection);
/// Adds a record that is no plugin's.
Status addOwnRecord(StreamSink &sink, const Record &record);
/// Adds a gap that ends now.
Status addGap(StreamSink &sink, const QString &reason, Timestamp since);

} // namespace Tusk
