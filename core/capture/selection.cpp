#include "core/capture/selection.h"

#include "protocol/base/text.h"

#include <QThread>

#include <thread>

namespace Tusk {

quint32 Selection::Lane::count(const Capture::Block &block, BlockExcerpt &excerpt)
{
    const Result<std::string_view> records = reader.records(block);
    if (records && !(block.summary.kinds & kindMask(EventKind::Gap)) &&
        !matcher->mayMatchIn(*records, reader.capture().source().plugin))
        return 0;
    quint32 matches = 0;
    reader.visitRecords(block, [&](qint64 number, const Record &record, Events events) {
        const quint32 before = matches;
        for (const Event &event : events)
            matches += matcher->matches(record, event) ? 1 : 0;
        excerpt.offer(number, record, events, matches > before);
        return true;
    });
    return matches;
}

std::vector<Selection::Mark> Selection::Lane::marks(const Capture::Block &block)
{
    std::vector<Mark> marks;
    reader.visit(block, [&](qint64 number, const Record &record, const Event &event) {
        if (const bool matches = matcher->matches(record, event); matches || event.is(BoundaryKinds))
            marks.push_back({number, event.xid, event.kind, event.subXid != 0, matches});
        return true;
    });
    return marks;
}

Selection::Selection(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher, qsizetype firstBlock)
    : m_rowsThrough(firstBlock), m_keepsTransactions(matcher->keepsTransactions()),
      m_keeping(m_keepsTransactions ? firstBlock : 0)
{
    constexpr int MostLanes = 8;
    for (int left = std::min(QThread::idealThreadCount(), MostLanes); left > 0; --left)
        m_lanes.push_back({CaptureReader(capture), matcher->clone()});
}

void Selection::extend(QDeadlineTimer deadline)
{
    if (std::exchange(m_lastWasOpen, false)) {
        m_rowsThrough.pop_back();
        if (m_keepsTransactions) {
            m_keeper = m_keeping.back().atStart;
            m_keeping.pop_back();
        }
    }
    forgetDroppedBlocks();
    for (const qsizetype end = capture().blockCount(); qsizetype(m_rowsThrough.size()) < end;) {
        std::vector<Job> jobs = nextJobs(end);
        runJobs(jobs);
        m_excerpts.clear();
        for (Job &job : jobs) {
            if (job.excerpt.isUsable())
                m_excerpts.emplace(m_rowsThrough.size(), std::move(job.excerpt));
            const quint32 count = m_keepsTransactions ? countKept(job) : job.count.value_or(0);
            m_rowsThrough.push_back(rowCount() + count);
            m_examined = job.block.firstEvent + job.block.summary.events;
            m_lastWasOpen = job.block.isOpen;
        }
        if (deadline.hasExpired())
            break;
    }
}

void Selection::forgetDroppedBlocks()
{
    const qsizetype dropped = capture().droppedBlocks();
    const qsizetype counted = std::min(dropped, qsizetype(m_rowsThrough.size()));
    if (std::exchange(m_droppedBlocks, dropped) == dropped || counted == 0)
        return;
    const qint64 gone = m_rowsThrough[counted - 1] - (counted == dropped ? 1 : 0); // One gap stands for them.
    for (qsizetype index = 0; index < qsizetype(m_rowsThrough.size()); ++index)
        m_rowsThrough[index] = index < counted - 1 ? 0 : m_rowsThrough[index] - gone;
    m_rowsDropped += gone;
}

std::vector<Selection::Job> Selection::nextJobs(qsizetype end) const
{
    constexpr size_t BlocksPerLane = 24;
    constexpr size_t MostJobs = 4096;
    std::vector<Job> jobs;
    size_t unread = 0;
    for (auto index = qsizetype(m_rowsThrough.size());
         index < end && unread < BlocksPerLane * m_lanes.size() && jobs.size() < MostJobs; ++index) {
        Job &job = jobs.emplace_back(Job{capture().block(index)});
        job.count = m_lanes.front().matcher->countFromSummary(job.block.summary);
        unread += job.count ? 0 : 1;
    }
    return jobs;
}

void Selection::runJobs(std::vector<Job> &jobs)
{
    std::atomic<size_t> next = 0;
    const auto work = [&](Lane &lane) {
        for (size_t index = next++; index < jobs.size(); index = next++) {
            Job &job = jobs[index];
            if (m_keepsTransactions)
                job.marks = lane.marks(job.block);
            else if (!job.count)
                job.count = lane.count(job.block, job.excerpt);
        }
    };
    const size_t unread = std::ranges::count_if(jobs, [](const Job &job) { return !job.count; });
    std::vector<std::jthread> helpers;
    for (size_t lane = 1; lane < std::min(m_lanes.size(), unread / 2); ++lane)
        helpers.emplace_back(work, std::ref(m_lanes[lane]));
    work(m_lanes.front());
}

quint32 Selection::countKept(const Job &job)
{
    m_keeping.push_back({m_keeper});
    quint32 count = 0;
    bool isHeldHere = false;
    for (const Mark &mark : job.marks) {
        const TransactionKeeper::Verdict verdict = m_keeper.judge(mark.kind, mark.xid, mark.isPartial, mark.matches);
        isHeldHere = isHeldHere || verdict == TransactionKeeper::Hold;
        count += verdict == TransactionKeeper::Keep || verdict == TransactionKeeper::KeepWithHeld ? 1 : 0;
        if (verdict != TransactionKeeper::KeepWithHeld)
            continue;
        count += isHeldHere ? 1 : 0;
        auto opener = qsizetype(m_rowsThrough.size()) - 1;
        while (!isHeldHere && opener >= 0 && !(capture().block(opener).summary.kinds & OpeningKinds))
            --opener;
        if (!isHeldHere && opener >= 0 && !std::exchange(m_keeping[opener].keepsLastOpening, true))
            std::for_each(m_rowsThrough.begin() + opener, m_rowsThrough.end(), [](qint64 &rows) { ++rows; });
    }
    return count;
}

void Selection::visitMatches(qsizetype index, const CaptureReader::Visitor &visitor)
{
    const Capture::Block block = capture().block(index);
    Lane &lane = m_lanes.front();
    if (!m_keepsTransactions) {
        const auto visitMatch = [&](qint64 number, const Record &record, const Event &event) {
            return !lane.matcher->matches(record, event) || visitor(number, record, event);
        };
        if (const auto excerpt = m_excerpts.find(index);
            excerpt != m_excerpts.end() && index >= capture().droppedBlocks())
            excerpt->second.visit(capture().source().plugin, visitMatch);
        else
            lane.reader.visit(block, visitMatch);
        return;
    }

    TransactionKeeper keeper = m_keeping[index].atStart;
    std::vector<qint64> kept;
    qint64 held = -1;
    for (const Mark &mark : lane.marks(block)) {
        const TransactionKeeper::Verdict verdict = keeper.judge(mark.kind, mark.xid, mark.isPartial, mark.matches);
        if (verdict == TransactionKeeper::KeepWithHeld && held >= 0)
            kept.push_back(std::exchange(held, -1));
        if (verdict == TransactionKeeper::Hold)
            held = mark.number;
        else if (verdict != TransactionKeeper::Drop)
            kept.push_back(mark.number);
    }
    if (m_keeping[index].keepsLastOpening && held >= 0)
        kept.push_back(held);
    lane.reader.visit(block, [&](qint64 number, const Record &record, const Event &event) {
        return !std::ranges::binary_search(kept, number) || visitor(number, record, event);
    });
}

void Selection::visitRows(qint64 first, qint64 count, const CaptureReader::Visitor &visitor)
{
    const qint64 end = std::min(first + count, rowCount());
    for (bool goesOn = true; goesOn && first < end;) {
        const qsizetype index = std::ranges::upper_bound(m_rowsThrough, first) - m_rowsThrough.begin();
        const qint64 stop = std::min(end, m_rowsThrough[index]);
        qint64 row = rowsBefore(index);
        qint64 last = capture().block(index).firstEvent;
        visitMatches(index, [&](qint64 number, const Record &record, const Event &event) {
            goesOn = row++ < first || visitor(last = number, record, event);
            return goesOn && row < stop;
        });
        for (row = std::max(row, first); goesOn && row < stop; ++row) {
            const QByteArray reason = tr("This event cannot be read any more.").toUtf8();
            goesOn = visitor(last, {.type = Record::Type::Gap}, {.kind = EventKind::Gap, .content = viewOf(reason)});
        }
        first = stop;
    }
}

qint64 Selection::rowFrom(qint64 event)
{
    const qsizetype index = capture().blockOf(event);
    if (index < 0 || index >= qsizetype(m_rowsThrough.size()))
        return index < 0 ? 0 : rowCount();
    qint64 row = rowsBefore(index);
    visitMatches(index, [&](qint64 number, const Record &, const Event &) {
        row += number < event ? 1 : 0;
        return number < event;
    });
    return std::min(row, rowCount());
}

Status visitMatches(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher, qsizetype firstBlock,
                    const CaptureReader::Visitor &visitor, const Context &context, const Progress &progress)
{
    constexpr qint64 RowsPerStep = 200'000;
    const qint64 end = capture->eventCount();
    Selection selection(capture, matcher, firstBlock);
    qint64 row = 0; // As if none had been dropped.
    qint64 reached = -1;
    bool goesOn = firstBlock < capture->blockCount();
    const auto visitOne = [&](qint64 number, const Record &record, const Event &event) {
        // The gap that stands for a block's lost rows is visited once.
        const bool isNew = std::exchange(reached, number) != number;
        return goesOn = number < end && (!isNew || visitor(number, record, event));
    };
    while (goesOn && (row - selection.rowsDropped() < selection.rowCount() || selection.eventsExamined() < end)) {
        TUSK_CHECK(context.check());
        if (row - selection.rowsDropped() >= selection.rowCount())
            selection.extend(QDeadlineTimer(0ms)); // Only the last blocks counted have excerpts.
        const qint64 first = std::max<qint64>(row - selection.rowsDropped(), 0);
        const qint64 count = std::min(RowsPerStep, selection.rowCount() - first);
        selection.visitRows(first, count, visitOne);
        row = first + count + selection.rowsDropped();
        if (progress)
            progress(double(count == RowsPerStep ? reached : selection.eventsExamined()) / double(end));
    }
    return {};
}

} // namespace Tusk
