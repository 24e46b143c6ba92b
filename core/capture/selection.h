#pragma once

#include "core/capture/block_excerpt.h"
#include "core/event/event_matcher.h"
#include "core/event/transaction_keeper.h"
#include "protocol/base/context.h"

namespace Tusk {

/// The matching events of a capture, as rows. It keeps one count per block, so its size does not depend on how many
/// match. It matches on all cores, but is for one thread at a time.
class Selection
{
public:
    /// The blocks before `firstBlock` are left out.
    Selection(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher, qsizetype firstBlock = 0);

    /// Counts at least a few blocks further, and then until the capture's present end or the deadline.
    void extend(QDeadlineTimer deadline);
    qint64 rowCount() const { return m_rowsThrough.empty() ? 0 : m_rowsThrough.back(); }
    qint64 eventsExamined() const { return m_examined; }
    /// By how many rows the later ones have moved up, in all, as the capture dropped its oldest blocks.
    qint64 rowsDropped() const { return m_rowsDropped; }

    /// Visits `count` rows from `first`. Where a block turns out to be damaged, each row that it should hold is a gap.
    void visitRows(qint64 first, qint64 count, const CaptureReader::Visitor &visitor);
    /// The row of this event, or of the next one that matches.
    qint64 rowFrom(qint64 event);

private:
    /// An event that matches, or that bounds a transaction.
    struct Mark
    {
        qint64 number;
        quint32 xid;
        EventKind kind;
        bool isPartial;
        bool matches;
    };

    /// What one thread works with.
    struct Lane
    {
        quint32 count(const Capture::Block &block, BlockExcerpt &excerpt);
        std::vector<Mark> marks(const Capture::Block &block);

        CaptureReader reader;
        std::shared_ptr<EventMatcher> matcher;
    };

    struct Job
    {
        Capture::Block block;
        std::optional<quint32> count;
        std::vector<Mark> marks;
        BlockExcerpt excerpt;
    };

    /// What is needed to judge a block's transactions again.
    struct Keeping
    {
        TransactionKeeper atStart;
        bool keepsLastOpening = false; ///< Its first match came in a later block.
    };

    const Capture &capture() const { return m_lanes.front().reader.capture(); }
    qint64 rowsBefore(qsizetype block) const { return block == 0 ? 0 : m_rowsThrough[block - 1]; }
    void forgetDroppedBlocks();
    std::vector<Job> nextJobs(qsizetype end) const;
    void runJobs(std::vector<Job> &jobs);
    quint32 countKept(const Job &job);
    /// Visits the block's matches, until `visitor` returns false.
    void visitMatches(qsizetype index, const CaptureReader::Visitor &visitor);

    std::vector<Lane> m_lanes;
    std::vector<qint64> m_rowsThrough;            ///< By block: the matches in it and before it.
    std::map<qsizetype, BlockExcerpt> m_excerpts; ///< By block, of those counted last.
    bool m_lastWasOpen = false;
    qint64 m_examined = 0;
    qsizetype m_droppedBlocks = 0;
    qint64 m_rowsDropped = 0;

    bool m_keepsTransactions;
    TransactionKeeper m_keeper;
    std::vector<Keeping> m_keeping; ///< By block.
};

/// How far a job over a capture has got, from 0 to 1. It is called on the job's thread.
using Progress = std::function<void(double)>;

/// Visits the matches among the events that the capture has now, from block `firstBlock`, until `visitor` returns
/// false.
Status visitMatches(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher, qsizetype firstBlock,
                    const CaptureReader::Visitor &visitor, const Context &context, const Progress &progress = {});

} // namespace Tusk
