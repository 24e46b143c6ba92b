#include "core/totals/busy_rows.h"

#include "core/event/row_key.h"
#include "core/filter/filter_text.h"
#include "protocol/base/text.h"

namespace Tusk {

void BusyRows::add(const Event &event, const std::vector<size_t> &key)
{
    constexpr size_t MostRows = 200'000;
    m_key.clear();
    const auto append = [this](std::string_view text) { m_key.append(text).push_back('\0'); };
    append(event.relation->schema);
    append(event.relation->name);
    for (const size_t column : key) {
        const Cell cell = event.kind == EventKind::Delete ? oldKeyCell(event, column) : newCell(event, column);
        if (cell.state != Cell::Value)
            return;
        append(event.relation->columns[column].name);
        append(cell.text);
    }
    if (Row &row = m_rows[std::hash<std::string>()(m_key)]; ++row.changes == 2)
        row.key = m_key;
    if (m_rows.size() >= MostRows)
        forgetQuieterHalf();
}

void BusyRows::forgetQuieterHalf()
{
    std::vector<qint64> counts;
    counts.reserve(m_rows.size());
    for (const auto &[hash, row] : m_rows)
        counts.push_back(row.changes);
    const auto median = counts.begin() + qsizetype(counts.size() / 2);
    std::ranges::nth_element(counts, median);
    std::erase_if(m_rows, [&median](const auto &entry) { return entry.second.changes <= *median; });
    m_hasForgotten = true;
}

Totals::Section BusyRows::section() const
{
    constexpr size_t Shown = 20;
    std::vector<const Row *> rows;
    for (const auto &[hash, row] : m_rows) {
        if (row.changes > 1)
            rows.push_back(&row);
    }
    const auto shownEnd = rows.begin() + qsizetype(std::min(Shown, rows.size()));
    std::partial_sort(rows.begin(), shownEnd, rows.end(), [](const Row *one, const Row *other) {
        return std::tie(other->changes, one->key) < std::tie(one->changes, other->key);
    });

    Totals::Section section{"busiest_rows",
                            tr("Most changed rows"),
                            m_hasForgotten ? tr("There were too many rows to count each, so a count may be too low.")
                                           : tr("Rows that changed more than once, in tables with a known key."),
                            {tr("Table"), tr("Key"), m_hasForgotten ? tr("Changes, at least") : tr("Changes")}};
    for (const Row *row : std::span(rows.begin(), shownEnd)) {
        const QStringList parts = toQString(row->key).split(QChar(0));
        QStringList key;
        QString filter = tableFilter(parts[0].toStdString(), parts[1].toStdString());
        for (qsizetype index = 2; index + 2 < parts.size(); index += 2) {
            key.append(parts[index] + '=' + parts[index + 1]);
            filter += " and row." + filterName(parts[index]) + " = " + filterValue(parts[index + 1]);
        }
        section.lines.append({{{parts[0] + '.' + parts[1]}, {key.join(' ')}, countFigure(row->changes)}, filter});
    }
    return section;
}

} // namespace Tusk
