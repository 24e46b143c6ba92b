#include "core/event/resume_point.h"

namespace Tusk {

void ResumePoint::advance(const Event &event)
{
    switch (event.kind) {
    case EventKind::Begin:
    case EventKind::BeginPrepare:
        openXid = event.xid;
        openCount = 1;
        lastLsn = event.lsn;
        return;
    case EventKind::Insert:
    case EventKind::Update:
    case EventKind::Delete:
    case EventKind::Truncate:
    case EventKind::Origin:
    case EventKind::Message:
        if (event.kind == EventKind::Message && !event.transactional) {
            boundary = std::max(boundary, event.lsn); // Its LSN is the end of its WAL record.
        } else if (event.inTransaction && !event.isStreamed) {
            ++openCount;
            lastLsn = event.lsn;
        }
        return;
    case EventKind::StreamStart: streamed.insert(event.xid); return;
    case EventKind::StreamAbort:
        if (event.subXid == 0)
            streamed.remove(event.xid);
        return;
    case EventKind::Prepare:
    case EventKind::StreamPrepare: prepared.insert(event.xid); break;
    case EventKind::CommitPrepared:
    case EventKind::RollbackPrepared: prepared.remove(event.xid); break;
    case EventKind::Commit:
    case EventKind::StreamCommit:
    case EventKind::Gap: break;
    default: return;
    }
    if (event.kind != EventKind::Gap || event.endLsn > boundary)
        openCount = 0;
    if (!streamed.isEmpty())
        streamed.remove(event.xid);
    boundary = std::max(boundary, event.endLsn);
}

void ResumePoint::reach(Lsn position)
{
    if (!isInsideTransaction())
        boundary = std::max(boundary, position);
}

} // namespace Tusk
