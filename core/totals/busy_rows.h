#pragma once

#include "core/totals/totals.h"

#include <unordered_map>

namespace Tusk {

/// Finds the rows that changed most often, in bounded memory: when it is full it forgets the quieter half.
class BusyRows
{
public:
    void add(const Event &event, const std::vector<size_t> &key);
    Totals::Section section() const;

private:
    struct Row
    {
        qint64 changes = 0;
        std::string
            key; ///< Schema, table, then each key column and its value, all ending in NUL. Set from the second change.
    };

    void forgetQuieterHalf();

    std::unordered_map<size_t, Row> m_rows; ///< By the key's hash.
    bool m_hasForgotten = false;
    std::string m_key;
};

} // namespace Tusk
