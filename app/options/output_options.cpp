#include "app/options/output_options.h"

#include "core/export/csv_format.h"

namespace Tusk {

void OutputOptions::declare(Arguments &arguments)
{
    const auto takeFilter = [this](const QString &text) -> Status {
        const auto parsed = Filter::parse(text);
        if (!parsed)
            return fail(parsed.error().toError(text));
        filter = *parsed;
        return {};
    };
    const auto filterOption =
        arguments.option("--filter", takeFilter, tr("Print only the events that match, such as 'table = orders'"))
            .valueName("EXPR");
    arguments.flag("--keep-transactions", m_keepsTransactions, tr("Also print the begin and commit around matches"))
        .needs(filterOption);
    arguments.option("--format", format, tr("How to print events (text)")).choices(EventFormat::names());
    arguments.option("--column", m_columns, tr("In CSV, give this column a field of its own; repeatable"))
        .valueName("NAME");
    arguments.option("--count", count, tr("End after printing this many events"));
}

std::shared_ptr<EventMatcher> OutputOptions::matcher() const
{
    return m_keepsTransactions ? withTheirTransactions(filter.matcher()) : filter.matcher();
}

std::unique_ptr<EventFormat> OutputOptions::makeFormat() const
{
    return format == "csv" ? std::make_unique<CsvFormat>(m_columns) : EventFormat::create(format);
}

} // namespace Tusk
