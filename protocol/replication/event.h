#pragma once

#include "protocol/replication/record.h"
#include "protocol/replication/relation.h"

#include <span>

namespace Tusk {

/// Captures store these as bit numbers: add at the end.
enum class EventKind : quint8 {
    Begin,
    Commit,
    Origin,
    Type,
    Relation,
    Insert,
    Update,
    Delete,
    Truncate,
    Message,
    StreamStart,
    StreamStop,
    StreamCommit,
    StreamAbort,
    BeginPrepare,
    Prepare,
    CommitPrepared,
    RollbackPrepared,
    StreamPrepare,
    Notify,
    Gap,
    Raw, ///< A message of a plugin that we cannot decode.
};
constexpr int EventKindCount = int(EventKind::Raw) + 1;

/// "insert", "stream_start".
std::string_view kindName(EventKind kind);

template <typename... Kinds>
constexpr quint32 kindMask(Kinds... kinds)
{
    return ((1U << unsigned(kinds)) | ...);
}

constexpr quint32 RowKinds = kindMask(EventKind::Insert, EventKind::Update, EventKind::Delete);
constexpr quint32 OpeningKinds = kindMask(EventKind::Begin, EventKind::BeginPrepare, EventKind::StreamStart);
constexpr quint32 ClosingKinds = kindMask(EventKind::Commit, EventKind::Prepare, EventKind::StreamStop);
/// The kinds that settle, from outside it, a transaction that was streamed or prepared.
constexpr quint32 OutcomeKinds = kindMask(EventKind::StreamCommit, EventKind::StreamAbort, EventKind::StreamPrepare,
                                          EventKind::CommitPrepared, EventKind::RollbackPrepared);
constexpr quint32 BoundaryKinds = OpeningKinds | ClosingKinds | OutcomeKinds;
constexpr quint32 DefinitionKinds = kindMask(EventKind::Type, EventKind::Relation);
/// The kinds that only surround or describe changes.
constexpr quint32 FramingKinds =
    OpeningKinds | ClosingKinds | DefinitionKinds | kindMask(EventKind::Origin, EventKind::StreamCommit);

struct Cell
{
    enum State : quint8 { Value, Null, Unchanged, NotSent };

    bool isKnown() const { return state == Value || state == Null; }

    State state = NotSent;
    bool isUndecoded = false; ///< The text is `\x` and the hex of a binary value whose type we cannot read.
    std::string_view text;    ///< PostgreSQL's text form, in UTF-8 unless the database is SQL_ASCII.
};

/// One decoded event. Everything that it points to lives until its decoder's next call.
struct Event
{
    bool is(quint32 kinds) const { return (kindMask(kind) & kinds) != 0; }

    EventKind kind = EventKind::Raw;
    bool inTransaction = false; ///< From an opening event to its closing one, both included.
    bool isStreamed = false;    ///< From a stream_start to its stream_stop.
    bool beforeIsKey = false;   ///< Only the old row's key was sent.
    bool transactional = false; ///< Of a message.
    bool cascade = false;
    bool restartIdentity = false;
    bool firstSegment = false;
    bool superseded = false; ///< A stream_abort of ours: the transaction will be sent again from its start.
    bool recovered = false;  ///< A queue's message that was missed, and read back from its table.

    quint32 xid = 0;    ///< The top-level transaction; 0 for none.
    quint32 subXid = 0; ///< In a stream, or its abort: the subtransaction, if not the top level.
    quint32 id = 0;     ///< A type's OID, or a notifier's pid.
    Lsn lsn;
    Lsn finalLsn;    ///< Where the commit or prepare will be; for an origin, its commit's position there.
    Lsn endLsn;      ///< Where decoding resumes after this event.
    Timestamp time;  ///< The transaction's commit time; when a notification arrived; when a gap ended.
    Timestamp since; ///< When a gap began; when a rolled-back transaction was prepared.

    std::string_view origin;
    std::string_view name;    ///< A message's prefix, a channel, a type's name, or a prepared transaction's GID.
    std::string_view content; ///< A message's content, a payload, a type's schema, a gap's reason, or raw bytes.

    std::string_view source; ///< Its own part of a message that holds a whole transaction.

    const Relation *relation = nullptr;
    std::span<const Cell> before; ///< One cell per column of the relation, or empty.
    std::span<const Cell> after;
    std::span<const Relation *const> truncated;
};

/// The commit time; for an event that came before its commit time was known, when the server sent it.
inline Timestamp timeOf(const Record &record, const Event &event)
{
    return event.time ? event.time : record.time;
}

/// The bytes that the event took in the stream.
inline size_t sizeOf(const Record &record, const Event &event)
{
    return event.source.empty() ? record.payload.size() : event.source.size();
}

/// Whether this is a gap in which events may be missing, rather than a pause after which the stream went on.
inline bool isLoss(const Event &event)
{
    return event.kind == EventKind::Gap && (!event.endLsn || event.endLsn != event.lsn);
}

/// For a commit made on this server, the seconds until it was sent. Both times are the server's, so no difference
/// between our clock and its own can show as lag.
inline std::optional<double> commitLag(const Record &record, const Event &event)
{
    if (!event.is(kindMask(EventKind::Commit, EventKind::StreamCommit)) || !event.time || !event.origin.empty())
        return std::nullopt;
    return double(std::max<qint64>(record.time.micros - event.time.micros, 0)) / 1e6;
}

} // namespace Tusk
