#pragma once

#include "core/capture/capture_reader.h"

namespace Tusk {

/// Decides which events a list shows.
class EventMatcher
{
public:
    virtual ~EventMatcher() = default;
    virtual bool matches(const Event &event) = 0;
    /// How many of a block's events match, where its summary alone tells.
    virtual std::optional<quint32> countFromSummary(const BlockSummary &) const { return std::nullopt; }
};

std::shared_ptr<EventMatcher> matchEverything();
/// Leaves out begin, commit, relation and the like.
std::shared_ptr<EventMatcher> matchChanges();

/// The matching events of a capture, as rows. It keeps one count per block, so its size does not depend on how many
/// match. For one thread at a time.
class Selection
{
public:
    Selection(const CapturePtr &capture, std::shared_ptr<EventMatcher> matcher);

    /// Counts further, until the capture's present end or the deadline.
    void extend(QDeadlineTimer deadline);
    qint64 rowCount() const { return m_rowsThrough.empty() ? 0 : m_rowsThrough.back(); }
    qint64 eventsExamined() const { return m_examined; }

    /// Visits `count` rows from `first`. Each row of a damaged block is a gap.
    void visitRows(qint64 first, qint64 count, const CaptureReader::Visitor &visitor);
    /// The row of this event, or of the next one that matches.
    qint64 rowFrom(qint64 event);

private:
    qint64 rowsBefore(qsizetype block) const { return block == 0 ? 0 : m_rowsThrough[block - 1]; }
    /// Visits the block's matches, until `visitor` returns false.
    Status visitMatches(const Capture::Block &block, const CaptureReader::Visitor &visitor);

    CaptureReader m_reader;
    std::shared_ptr<EventMatcher> m_matcher;
    std::vector<qint64> m_rowsThrough; ///< By block: the matches in it and before it.
    bool m_lastWasOpen = false;
    qint64 m_examined = 0;
};

} // namespace Tusk
