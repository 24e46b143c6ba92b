#pragma once

#include "core/totals/totals.h"

#include <unordered_map>

namespace Tusk {

/// Finds the largest and the longest transactions.
class TransactionTotals
{
public:
    void add(const Record &record, const Event &event);
    Totals::Section largest() const;
    Totals::Section longest() const;

private:
    struct Transaction
    {
        quint32 xid = 0;
        qint64 changes = 0;
        qint64 bytes = 0;
        Lsn first;
        qint64 walSpan = 0;
        qint64 openMicros = 0;
        Timestamp time;
        bool isRolledBack = false;
    };

    void end(const Event &event);
    static Totals::Section section(Totals::Section heading, const std::vector<Transaction> &transactions);

    std::unordered_map<quint32, Transaction> m_open;
    std::vector<std::pair<Lsn, Timestamp>> m_commits; ///< Thinned as it grows.
    std::vector<Transaction> m_largest;
    std::vector<Transaction> m_longest;
};

} // namespace Tusk
