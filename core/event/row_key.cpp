#include "core/event/row_key.h"

namespace Tusk {

std::vector<size_t> keyColumns(const Relation &relation, const PluginSetup &plugin)
{
    // Under identity FULL, pgoutput flags every column.
    const bool isFull = relation.identity == 'f';
    const std::vector<std::string> &names = plugin.factsOf(relation).key;
    std::vector<size_t> key;
    for (size_t index = 0; index < relation.columns.size(); ++index) {
        const Column &column = relation.columns[index];
        if (isFull ? std::ranges::find(names, column.name) != names.end() : column.isKey)
            key.push_back(index);
    }
    return isFull && key.size() != names.size() ? std::vector<size_t>() : key;
}

Cell oldKeyCell(const Event &event, size_t column)
{
    if (!event.before.empty())
        return event.before[column];
    return event.kind == EventKind::Update ? event.after[column] : Cell();
}

Cell newCell(const Event &event, size_t column)
{
    if (event.after.empty())
        return {};
    const Cell &after = event.after[column];
    return after.state == Cell::Unchanged && !event.before.empty() && event.before[column].isKnown()
               ? event.before[column]
               : after;
}

} // namespace Tusk
