#include "core/capture/block_summary.h"

#include "protocol/wire/byte_reader.h"
#include "protocol/wire/byte_writer.h"

namespace Tusk {

void BlockSummary::include(const Record &record, const Event &event)
{
    ++events;
    framingEvents += event.is(FramingKinds) ? 1 : 0;
    kinds |= kindMask(event.kind);
    lsn.include(event.lsn);
    time.include(timeOf(record, event));
    xid.include(event.xid);
}

quint64 BlockSummary::nameBit(std::string_view name)
{
    return 1ULL << (qChecksum(name) % 64); // Stored, so it cannot be a hash that varies between builds.
}

QByteArray BlockHead::toBytes() const
{
    ByteWriter out;
    out.int32(summary.events).int32(summary.framingEvents).int32(summary.kinds).int64(summary.tables);
    out.int64(summary.lsn.low.value)
        .int64(summary.lsn.high.value)
        .int64(summary.time.low.micros)
        .int64(summary.time.high.micros);
    out.int32(summary.xid.low).int32(summary.xid.high).int64(firstEvent).int32(rollbacks.size());
    for (const Rollback &rollback : rollbacks)
        out.int32(rollback.xid).int32(rollback.eventInBlock).byte(char(rollback.superseded));
    out.int64(resumePoint.boundary.value)
        .int32(resumePoint.openXid)
        .int64(resumePoint.openCount)
        .int64(resumePoint.lastLsn.value);
    for (const QSet<quint32> &xids : {resumePoint.streamed, resumePoint.prepared}) {
        out.int32(xids.size());
        for (const quint32 xid : xids)
            out.int32(xid);
    }
    return out.body();
}

std::optional<BlockHead> BlockHead::fromBytes(std::string_view bytes)
{
    ByteReader in(bytes);
    BlockHead head{{in.uint32(),
                    in.uint32(),
                    in.uint32(),
                    in.uint64(),
                    {{in.uint64()}, {in.uint64()}},
                    {{in.int64()}, {in.int64()}},
                    {in.uint32(), in.uint32()}},
                   in.int64()};
    for (quint32 left = in.uint32(); left > 0 && !in.overran(); --left)
        head.rollbacks.append({in.uint32(), in.uint32(), in.byte() != 0});
    head.resumePoint = {{in.uint64()}, in.uint32(), in.int64(), {in.uint64()}};
    for (QSet<quint32> *xids : {&head.resumePoint.streamed, &head.resumePoint.prepared}) {
        for (quint32 left = in.uint32(); left > 0 && !in.overran(); --left)
            xids->insert(in.uint32());
    }
    constexpr quint64 MostEvents = 1ULL << 56;
    const bool isPossible = head.summary.framingEvents <= head.summary.events && quint64(head.firstEvent) < MostEvents;
    return in.finish("block") && isPossible ? std::optional(head) : std::nullopt;
}

} // namespace Tusk
