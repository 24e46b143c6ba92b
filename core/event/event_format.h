#pragma once

#include "core/event/source_info.h"
#include "core/text/text_buffer.h"
#include "protocol/replication/decoder.h"

namespace Tusk {

/// Writes events in one output format. See event_format.cpp for the list.
class EventFormat
{
public:
    virtual ~EventFormat() = default;

    /// Null for an unknown name.
    static std::unique_ptr<EventFormat> create(const QString &name);
    static QStringList names();

    /// How the window offers a format.
    struct Offer
    {
        QString name;
        QString title;
        QString fileFilter;
    };
    static QList<Offer> offers(bool forChanges);

    virtual void begin(const SourceInfo &, TextBuffer &) {}
    virtual Status write(const Record &record, const Event &event, TextBuffer &out) = 0;
    virtual Status finish(TextBuffer &) { return {}; }

    /// Whether it must see every begin and commit, whatever the filter.
    virtual bool needsTransactions() const { return false; }
    /// Whether it holds changes whose transaction has not ended.
    virtual bool isWaiting() const { return false; }
    /// What it left out, and why.
    virtual QStringList notes() const { return {}; }

    /// Lets a format that writes much at once have the text so far handed on.
    std::function<Status()> drain;
};

} // namespace Tusk
