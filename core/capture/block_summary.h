#pragma once

#include "core/event/resume_point.h"

namespace Tusk {

template <typename T>
struct Range
{
    /// Zero, which means unknown, is left out.
    void include(T value)
    {
        if (value) {
            low = low ? std::min(low, value) : value;
            high = std::max(high, value);
        }
    }

    T low{};
    T high{};
};

/// What a block holds, known without reading it.
struct BlockSummary
{
    /// All but `tables`.
    void include(const Record &record, const Event &event);
    /// The bit of `tables` for a table or channel of this name; different names may share one.
    static quint64 nameBit(std::string_view name);

    quint32 events = 0;
    quint32 framingEvents = 0;
    quint32 kinds = 0; ///< A kindMask().
    quint64 tables = 0;
    Range<Lsn> lsn;
    Range<Timestamp> time;
    Range<quint32> xid;
};

/// A transaction or subtransaction whose earlier events never took effect.
struct Rollback
{
    quint32 xid = 0;
    quint32 eventInBlock = 0;
    bool superseded = false;
};

/// Stored, uncompressed, in front of each block.
struct BlockHead
{
    QByteArray toBytes() const;
    static std::optional<BlockHead> fromBytes(std::string_view bytes);

    BlockSummary summary;
    qint64 firstEvent = 0;
    QList<Rollback> rollbacks;
    ResumePoint resumePoint; ///< After the block's last event.
};

} // namespace Tusk
