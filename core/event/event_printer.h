#pragma once

#include "core/event/event_format.h"
#include "core/event/event_sieve.h"

namespace Tusk {

/// Formats the events that match, and hands the text on in large pieces, up to an optional count.
class EventPrinter
{
    Q_DISABLE_COPY_MOVE(EventPrinter)

public:
    using Output = std::function<Status(std::string_view)>;

    /// A `limit` of 0 is none.
    EventPrinter(std::unique_ptr<EventFormat> format, Output output, qint64 limit = 0,
                 const std::shared_ptr<EventMatcher> &matcher = matchEverything());

    /// CSV starts with a header, and SQL needs to know the source.
    void begin(const SourceInfo &source) { m_format->begin(source, m_text); }
    Status print(const Record &record, Events events);
    /// See EventSieve::pass().
    Status print(const Record &record, const Event &event, bool isEligible);
    Status flush();
    /// Writes what the format has held back. See also notes().
    Status finish();

    bool isFull() const { return m_left <= 0 && !m_format->isWaiting(); }
    bool isWaiting() const { return m_format->isWaiting() || m_sieve.isWaiting(); }
    bool needsTransactions() const { return m_needsTransactions; }
    qint64 printedCount() const { return m_printed; }
    QStringList notes() const { return m_format->notes(); }

private:
    Status write(const Record &record, const Event &event);
    Status flushIfLarge();

    std::unique_ptr<EventFormat> m_format;
    Output m_output;
    bool m_needsTransactions;
    EventSieve m_sieve;
    TextBuffer m_text;
    qint64 m_left;
    qint64 m_printed = 0;
};

} // namespace Tusk
