#include "core/filter/filter.h"

#include "core/filter/filter_matcher.h"
#include "core/filter/parser.h"

namespace Tusk {
namespace {

/// Edits from one word to the other, where swapping two neighbours is one.
int editDistance(const QString &from, const QString &to)
{
    std::vector<int> older(to.size() + 1);
    std::vector<int> previous(to.size() + 1);
    std::vector<int> current(to.size() + 1);
    std::iota(current.begin(), current.end(), 0);
    for (int row = 1; row <= from.size(); ++row) {
        std::swap(older, previous);
        std::swap(previous, current);
        current[0] = row;
        for (int column = 1; column <= to.size(); ++column) {
            current[column] = std::min({previous[column] + 1, current[column - 1] + 1,
                                        previous[column - 1] + (from[row - 1] == to[column - 1] ? 0 : 1)});
            if (row > 1 && column > 1 && from[row - 1] == to[column - 2] && from[row - 2] == to[column - 1])
                current[column] = std::min(current[column], older[column - 2] + 1);
        }
    }
    return current.back();
}

} // namespace

Error FilterMistake::toError(const QString &filterText) const
{
    constexpr qsizetype Margin = 60;
    const qsizetype start = std::max<qsizetype>(position - Margin, 0);
    QString shown = filterText.mid(start, 2 * Margin);
    std::ranges::replace_if(shown, [](QChar each) { return each.isSpace(); }, QChar(' '));
    return {.message = tr("The filter has a mistake at position %1: %2").arg(QString::number(position + 1), message),
            .hint = "  " + shown + "\n  " + QString(position - start, ' ') +
                    QString(std::clamp<qsizetype>(length, 1, Margin), '^')};
}

std::expected<Filter, FilterMistake> Filter::parse(const QString &text, const QTimeZone &zone)
{
    auto root = parseFilter(text, zone);
    if (!root)
        return std::unexpected(root.error());
    Filter filter;
    filter.m_text = text;
    if (root->type != FilterNode::And || !root->children.empty())
        filter.m_root = std::make_shared<FilterNode>(std::move(*root));
    return filter;
}

std::shared_ptr<EventMatcher> Filter::matcher() const
{
    return m_root ? makeFilterMatcher(m_root) : matchEverything();
}

QString nearestName(const QString &word, const QStringList &candidates)
{
    QString nearest;
    qsizetype least = std::clamp<qsizetype>(word.size() / 3, 1, 3) + 1;
    for (const QString &candidate : candidates) {
        if (std::abs(candidate.size() - word.size()) >= least)
            continue;
        if (const int distance = editDistance(word.toLower(), candidate.toLower()); distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace Tusk
