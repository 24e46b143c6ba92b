#include "core/totals/transaction_totals.h"

#include "core/text/units.h"

namespace Tusk {
namespace {

template <typename Item, typename Measure>
void keepIfAmongGreatest(std::vector<Item> &greatest, const Item &item, Measure measure)
{
    constexpr size_t Kept = 20;
    if (greatest.size() == Kept && measure(item) <= measure(greatest.back()))
        return;
    greatest.insert(std::ranges::upper_bound(greatest, measure(item), std::greater(), measure), item);
    greatest.resize(std::min(greatest.size(), Kept));
}

} // namespace

void TransactionTotals::add(const Record &record, const Event &event)
{
    if (event.is(RowKinds | kindMask(EventKind::Truncate, EventKind::Message) | OpeningKinds) && event.inTransaction) {
        Transaction &open = m_open[event.xid];
        open.first = open.first ? open.first : event.lsn;
        open.changes += event.is(OpeningKinds) ? 0 : 1;
        open.bytes += event.is(OpeningKinds) ? 0 : qint64(sizeOf(record, event));
    } else if (event.is(kindMask(EventKind::Commit) | OutcomeKinds) && event.kind != EventKind::StreamPrepare &&
               !event.subXid) {
        end(event);
    }
}

void TransactionTotals::end(const Event &event)
{
    constexpr size_t MostCommits = 1 << 16;
    auto entry = m_open.extract(event.xid);
    if (!entry.empty() && entry.mapped().changes > 0 && !event.superseded) {
        Transaction &ended = entry.mapped();
        ended.xid = event.xid;
        ended.time = event.time;
        ended.isRolledBack = event.is(kindMask(EventKind::StreamAbort, EventKind::RollbackPrepared));
        ended.walSpan = ended.first ? std::max<qint64>(event.lsn - ended.first, 0) : 0;
        // No plugin tells when a transaction began, but it was open when the next commit after its first change came.
        const auto witness = std::ranges::upper_bound(m_commits, ended.first, {}, &std::pair<Lsn, Timestamp>::first);
        if (ended.first && event.time && event.origin.empty() && witness != m_commits.end())
            ended.openMicros = std::max<qint64>(event.time.micros - witness->second.micros, 0);
        keepIfAmongGreatest(m_largest, ended, [](const Transaction &each) { return each.bytes; });
        keepIfAmongGreatest(m_longest, ended,
                            [](const Transaction &each) { return std::pair(each.openMicros, each.walSpan); });
    }

    if (!event.time || !event.origin.empty() || (!m_commits.empty() && event.lsn <= m_commits.back().first))
        return;
    m_commits.emplace_back(event.lsn, event.time);
    if (m_commits.size() == MostCommits)
        std::erase_if(m_commits, [first = m_commits.data()](const auto &commit) {
            return size_t(&commit - first) < MostCommits / 2 && (&commit - first) % 2 == 1;
        });
}

Totals::Section TransactionTotals::section(Totals::Section heading, const std::vector<Transaction> &transactions)
{
    heading.columns = {tr("XID"), tr("Changes"), tr("Bytes"), tr("Open at least"), tr("WAL spanned"), tr("Committed")};
    for (const Transaction &each : transactions) {
        const double seconds = double(each.openMicros) / 1e6;
        heading.lines.append(
            {{{QString::number(each.xid), each.xid},
              countFigure(each.changes),
              bytesFigure(each.bytes),
              {seconds > 0 ? formatSeconds(seconds) : "–", seconds},
              bytesFigure(each.walSpan),
              each.isRolledBack ? Totals::Figure{tr("rolled back")}
                                : Totals::Figure{each.time ? each.time.toString() : "–", {}, each.time}},
             QString("xid = %1").arg(each.xid)});
    }
    return heading;
}

Totals::Section TransactionTotals::largest() const
{
    return section({"largest_transactions", tr("Largest transactions"), tr("By the bytes of their changes.")},
                   m_largest);
}

Totals::Section TransactionTotals::longest() const
{
    return section({"longest_transactions", tr("Longest transactions"),
                    tr("A stream has no start times. A transaction was open at least from the first other commit after "
                       "its first change.")},
                   m_longest);
}

} // namespace Tusk
