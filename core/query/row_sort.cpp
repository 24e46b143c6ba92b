#include "core/query/row_sort.h"

#include "core/query/sort_key.h"

#include <memory_resource>
#include <queue>

namespace Tusk {
namespace {

/// Sorts runs that fit in memory, then merges them.
class RowSorter
{
public:
    RowSorter(RowStorePtr rows, int column, Qt::SortOrder order, const Context &context)
        : m_rows(std::move(rows)), m_column(column), m_isDescending(order == Qt::DescendingOrder), m_context(context)
    {}

    Result<RowStorePtr> sort(size_t memory)
    {
        constexpr qsizetype MostRunsAtOnce = 64; // Each holds a file open, and three blocks in memory.
        QList<RowStorePtr> merged;
        QList<RowStorePtr> runs;
        RowReader reader(m_rows);
        for (qint64 row = 0; row < m_rows->rowCount();) {
            TUSK_TRY(run, sortRun(reader, row, memory));
            runs.append(run);
            row += run->rowCount();
            if (runs.size() == MostRunsAtOnce) {
                TUSK_TRY(longRun, merge(std::exchange(runs, {})));
                merged.append(longRun);
            }
        }
        return merge(merged + runs);
    }

private:
    struct Keyed
    {
        std::string key;
        size_t index = 0;
    };

    bool isBefore(const Keyed &left, const Keyed &right) const
    {
        const int order = left.key.compare(right.key);
        return order == 0 ? left.index < right.index : (order < 0) != m_isDescending;
    }

    std::string keyOf(RowStore::Values values) const
    {
        return sortKey(values[m_column], m_rows->columns()[m_column].type);
    }

    Result<RowStorePtr> sortRun(RowReader &reader, qint64 first, size_t memory) const
    {
        std::pmr::monotonic_buffer_resource arena;
        std::vector<Backend::RawValue> held;
        std::vector<Keyed> keys;
        for (size_t used = 0; used < memory && first + std::ssize(keys) < m_rows->rowCount();) {
            TUSK_TRY(values, reader.whole(first + std::ssize(keys)));
            keys.push_back({keyOf(values), held.size()});
            used += sizeof(Keyed) + keys.back().key.size() + values.size_bytes();
            for (Backend::RawValue value : values) {
                if (value && !value->empty()) {
                    auto *copy = static_cast<char *>(arena.allocate(value->size(), 1));
                    value = {copy, value->copy(copy, value->size())};
                    used += value->size();
                }
                held.push_back(value);
            }
        }
        TUSK_CHECK(m_context.check());
        std::ranges::sort(keys, [this](const Keyed &left, const Keyed &right) { return isBefore(left, right); });
        auto run = std::make_shared<RowStore>(m_rows->columns());
        for (const Keyed &keyed : keys)
            TUSK_CHECK(run->append(std::span(held).subspan(keyed.index, m_rows->columns().size())));
        return run;
    }

    Result<RowStorePtr> merge(const QList<RowStorePtr> &runs) const
    {
        if (runs.size() == 1)
            return runs.first();
        std::vector<RowReader> readers(runs.begin(), runs.end());
        std::vector<qint64> nextRow(readers.size());
        std::vector<RowStore::Values> heads(readers.size());
        const auto isAfter = [this](const Keyed &left, const Keyed &right) { return isBefore(right, left); };
        std::priority_queue<Keyed, std::vector<Keyed>, decltype(isAfter)> queue(isAfter);
        const auto advance = [&](size_t run) -> Status {
            if (nextRow[run] < runs[qsizetype(run)]->rowCount()) {
                TUSK_TRY(values, readers[run].whole(nextRow[run]++));
                queue.push({keyOf(heads[run] = values), run});
            }
            return {};
        };
        for (size_t run = 0; run < readers.size(); ++run)
            TUSK_CHECK(advance(run));

        auto merged = std::make_shared<RowStore>(m_rows->columns());
        while (!queue.empty()) {
            TUSK_CHECK(m_context.check());
            const size_t run = queue.top().index;
            queue.pop();
            TUSK_CHECK(merged->append(heads[run]));
            TUSK_CHECK(advance(run));
        }
        return merged;
    }

    RowStorePtr m_rows;
    int m_column;
    bool m_isDescending;
    const Context &m_context;
};

} // namespace

Result<RowStorePtr> sortRows(const RowStorePtr &rows, int column, Qt::SortOrder order, const Context &context,
                             size_t memory)
{
    return RowSorter(rows, column, order, context).sort(memory);
}

} // namespace Tusk
