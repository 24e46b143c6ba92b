#pragma once

#include "app/options/arguments.h"
#include "core/event/event_printer.h"
#include "core/filter/filter.h"

namespace Tusk {

/// The options that say which events to print, and how.
class OutputOptions
{
public:
    void declare(Arguments &arguments);

    std::shared_ptr<EventMatcher> matcher() const;
    std::unique_ptr<EventFormat> makeFormat() const;

    Filter filter;
    QString format = "text";
    qint64 count = 0;

private:
    QStringList m_columns;
    bool m_keepsTransactions = false;
};

} // namespace Tusk
