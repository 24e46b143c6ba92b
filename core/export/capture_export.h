#pragma once

#include "core/capture/selection.h"
#include "core/event/event_printer.h"

namespace Tusk {

/// Which of a capture's events to write.
struct EventChoice
{
    struct Span
    {
        qint64 first = 0;
        qint64 last = 0;
    };

    bool isEverything() const { return !matcher && spans.isEmpty(); }

    std::shared_ptr<EventMatcher> matcher; ///< Null for all.
    QList<Span> spans;                     ///< Event numbers, in order; with none, all.
    QString description;                   ///< For the file's later readers.
};

struct ExportOutcome
{
    qint64 events = 0;
    QStringList notes;
};

struct ExportJob
{
    CapturePtr capture;
    EventChoice choice;
    Context context;
    Progress progress;

    /// A `limit` of 0 is none.
    Result<ExportOutcome> print(std::unique_ptr<EventFormat> format, const EventPrinter::Output &output,
                                qint64 limit = 0) const;
    /// The file is private to its owner, and replaces one of that name only once it is whole.
    Result<ExportOutcome> printToFile(std::unique_ptr<EventFormat> format, const QString &path) const;
    /// The same for a capture file. A part of a capture keeps its transactions' begins and commits, and nothing that
    /// tells of other tables.
    Result<ExportOutcome> save(const QString &path) const;
};

} // namespace Tusk
