#pragma once

#include "core/event/event_matcher.h"

#include <QTimeZone>

namespace Tusk {

struct FilterNode;

/// What is wrong with a filter, and where in its text.
struct FilterMistake
{
    /// With the filter's text, and a mark under the place.
    Error toError(const QString &filterText) const;

    QString message;
    qsizetype position = 0;
    qsizetype length = 0;
};

/// A parsed filter; docs/filters.md has the language. It never changes, and copies are cheap.
class Filter
{
public:
    /// A time with no zone is read in `zone`. Blank text gives a filter that matches everything.
    static std::expected<Filter, FilterMistake> parse(const QString &text, const QTimeZone &zone = QTimeZone::utc());

    bool isEmpty() const { return !m_root; }
    const QString &text() const { return m_text; }
    /// Null if it is empty.
    const FilterNode *root() const { return m_root.get(); }

    /// A gap always matches: what is missing might have.
    std::shared_ptr<EventMatcher> matcher() const;

private:
    QString m_text;
    std::shared_ptr<const FilterNode> m_root;
};

/// The candidate that `word` is most likely a slip for; empty if none is near.
QString nearestName(const QString &word, const QStringList &candidates);

} // namespace Tusk
