#pragma once

#include "core/event/resume_point.h"
#include "core/event/source_info.h"
#include "protocol/base/context.h"
#include "protocol/client/connection_config.h"

namespace Tusk {

struct WatchOptions
{
    WatchMode mode = WatchMode::Live;
    QString slot; ///< To copy or consume.
    bool createSlot = false;
    QStringList publications;
    QString plugin; ///< By default the slot's own; for Live, pgoutput with publications and test_decoding without.
    QMap<QString, QString> pluginOptions;
    Lsn startLsn;
    std::chrono::milliseconds statusInterval = 10s;
    /// The most WAL that Live and Copy may keep on the server beyond what its other slots keep.
    qint64 walBudget = 1LL << 30;
    bool mayTakeLastSlot = false;
    bool reconnects = true;

    // When to end; with none of these, when cancelled.
    bool untilCaughtUp = false;
    Lsn endLsn;
    std::chrono::milliseconds duration = 0ms;
};

enum class StreamState { Connecting, WaitingForSlot, Streaming, Reconnecting };

/// Receives a stream. Only add() is required.
class StreamSink
{
public:
    virtual ~StreamSink() = default;

    /// Called once, before any event. Returns where an earlier run on the same slot got to.
    virtual Result<ResumePoint> begin(const SourceInfo &) { return ResumePoint(); }
    virtual Status add(const Record &record, Events events) = 0;
    /// Nothing more has arrived for now.
    virtual Status flush() { return {}; }
    /// Consume acknowledges `position` only after this has put all that was added safely on disk.
    virtual Status makeDurable(Lsn position);
    /// Ends the watch, with no error.
    virtual bool isFull() const { return false; }
    virtual void notice(const QString &) {}
    virtual void serverWarned(const Error &warning) { notice(tr("The server warns: %1").arg(warning.toString())); }

    // These two may be called on another thread.
    virtual void stateChanged(StreamState, const QString & /*detail*/) {}
    virtual void sampled(const StreamSample &) {}
};

/// Streams changes into the sink until an end in `options` is reached or the context is cancelled, which is no error.
/// It blocks; see docs/safety.md for what it does to the server.
Status watch(const ConnectionConfig &config, const WatchOptions &options, StreamSink &sink, const Context &context);

/// Whether watch() refused only because it would take the last free slot or sender.
bool needsLastSlot(const Error &error);
/// Whether watch() failed for want of a usable publication, which test_decoding does without.
bool lacksPublication(const Error &error);

} // namespace Tusk
