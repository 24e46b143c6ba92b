#include "core/filter/parser.h"

#include "core/filter/filter_text.h"
#include "core/filter/values.h"

namespace Tusk {
namespace {

constexpr qsizetype LongestFilter = 1'000'000;
constexpr int DeepestFilter = 100;

/// After a mistake only the End token is left, so that every rule returns at once.
class FilterParser
{
public:
    FilterParser(const QString &text, const QTimeZone &zone) : m_tokens(tokenizeFilter(text)), m_zone(zone) {}

    std::expected<FilterNode, FilterMistake> parse()
    {
        if (m_tokens.size() == 1)
            return FilterNode();
        if (const FilterToken &last = m_tokens[m_tokens.size() - 2]; last.isUnclosed)
            reject(last, tr("This quote is never closed."));
        FilterNode root = joined(FilterNode::Or);
        if (next().is(")"))
            reject(next(), tr("This bracket was never opened."));
        else if (next().type != FilterToken::End)
            rejectStray();
        if (m_mistake)
            return std::unexpected(*m_mistake);
        return root;
    }

private:
    const FilterToken &next(qsizetype ahead = 0) const { return m_tokens[std::min(m_at + ahead, m_tokens.size() - 1)]; }
    const FilterToken &take() { return next().type == FilterToken::End ? next() : m_tokens[m_at++]; }

    bool accept(const char *word)
    {
        const bool isThere = next().is(word);
        m_at += isThere ? 1 : 0;
        return isThere;
    }

    void expect(const char *symbol)
    {
        if (!accept(symbol))
            reject(next(), tr("Expected %1 here.").arg(symbol));
    }

    void reject(const FilterToken &token, const QString &message)
    {
        if (!m_mistake)
            m_mistake = {message, token.position, token.length};
        m_at = m_tokens.size() - 1;
    }

    void rejectStray()
    {
        const QString near = suggestion(next().text, {"and", "or"});
        reject(next(), tr("Expected and or or before %1.").arg(next().text) +
                           (near.isEmpty() ? ' ' + tr("Put text with spaces in single quotes.") : near));
    }

    static FilterNode around(FilterNode::Type type, FilterNode child)
    {
        FilterNode node{.type = type};
        node.children.push_back(std::move(child));
        return node;
    }

    FilterNode joined(FilterNode::Type type)
    {
        const bool isOr = type == FilterNode::Or;
        FilterNode node{.type = type};
        do
            node.children.push_back(isOr ? joined(FilterNode::And) : term());
        while (accept(isOr ? "or" : "and") || accept(isOr ? "||" : "&&"));
        return node.children.size() == 1 ? std::move(node.children.front()) : std::move(node);
    }

    FilterNode term()
    {
        if (++m_depth > DeepestFilter)
            reject(next(), tr("A filter may nest %1 levels deep at most.").arg(DeepestFilter));
        FilterNode node = accept("not") || accept("!") ? around(FilterNode::Not, term()) : condition();
        --m_depth;
        return node;
    }

    FilterNode condition()
    {
        if (accept("(")) {
            FilterNode inner = joined(FilterNode::Or);
            if (next().type == FilterToken::Path || next().type == FilterToken::String)
                rejectStray();
            expect(")");
            return truthTest(std::move(inner));
        }
        if (next().is("changed") && next(1).is("("))
            return truthTest(changed());
        const FilterToken &first = take();
        if (first.type == FilterToken::Symbol || first.type == FilterToken::End || first.is("and") || first.is("or")) {
            reject(first, tr("Expected a condition here, such as table = orders."));
            return {};
        }
        const bool namesField = first.type == FilterToken::Path && !first.parts.first().isQuoted &&
                                filterFieldNames().contains(first.parts.first().text.toLower());
        if (namesField)
            return test(first);
        if (isOperator(next()))
            rejectField(first);
        return withValues({.type = FilterNode::Search}, {first});
    }

    static bool isOperator(const FilterToken &token)
    {
        static const QStringList operators = {
            "=", "==", "!=", "<>", "<", "<=", ">", ">=", "~", "!~", "in", "contains", "is", "not", "("};
        return token.isBare() && operators.contains(token.text.toLower());
    }

    void rejectField(const FilterToken &token)
    {
        const QString name = token.parts.isEmpty() ? token.text : token.parts.first().text;
        const QString near = token.isBare() ? suggestion(name, filterFieldNames() + QStringList("changed")) : QString();
        reject(token, tr("There is no field %1.").arg(name) +
                          (near.isEmpty() ? ' ' + tr("For a column, write row.%1.").arg(filterName(name)) : near));
    }

    FilterNode truthTest(FilterNode node)
    {
        if (!accept("is"))
            return node;
        const bool isNegated = accept("not");
        const FilterNode::Type type = accept("true")                        ? FilterNode::IsTrue
                                      : accept("false")                     ? FilterNode::IsFalse
                                      : accept("unknown") || accept("null") ? FilterNode::IsUnknown
                                                                            : FilterNode::Test;
        if (type == FilterNode::Test)
            reject(next(), tr("Expected true, false or unknown here."));
        node = around(type, std::move(node));
        return isNegated ? around(FilterNode::Not, std::move(node)) : node;
    }

    FilterNode changed()
    {
        m_at += 2;
        FilterNode node{.type = FilterNode::Changed, .subject = take()};
        if (node.subject.parts.size() != 1)
            reject(node.subject, tr("Expected a column's name here, or * for any."));
        else if (!node.subject.is("*"))
            setColumn(node, node.subject.parts.first());
        expect(")");
        return node;
    }

    static void setColumn(FilterNode &node, const FilterToken::Part &part)
    {
        node.column = part.text.toStdString();
        node.isColumnQuoted = part.isQuoted;
    }

    FilterNode test(const FilterToken &path)
    {
        const QString name = path.parts.first().text.toLower();
        FilterNode node{
            .type = FilterNode::Test, .field = FilterField(filterFieldNames().indexOf(name)), .subject = path};
        const bool endsInDot = path.parts.last().text.isEmpty() && !path.parts.last().isQuoted;
        if (node.isOnColumn() && (path.parts.size() < 2 || path.parts[1].text.isEmpty()))
            reject(path, tr("Expected a column's name, as in %1.id.").arg(name));
        else if (path.parts.size() > 1 && !node.isOnColumn() && node.field != FilterField::Payload)
            reject(path, tr("The field %1 has no parts.").arg(name));
        else if (endsInDot)
            reject(path, tr("Expected a name after the dot."));
        else if (node.isOnColumn())
            setColumn(node, path.parts[1]);
        for (const FilterToken::Part &part : path.parts.mid(node.isOnColumn() ? 2 : 1))
            node.jsonPath.push_back(part.text.toStdString());

        if (accept("is"))
            return stateTest(std::move(node));
        node.isNegated = accept("not");
        if (accept("in"))
            return withValues(std::move(node), valueList());
        readOperator(node, path);
        return withValues(std::move(node), {value()});
    }

    FilterNode stateTest(FilterNode node)
    {
        node.isNegated = accept("not");
        node.comparison = accept("null") ? FilterNode::IsNull : FilterNode::IsUnchanged;
        if (node.comparison == FilterNode::IsUnchanged && (!node.isOnColumn() || !accept("unchanged")))
            reject(next(), node.isOnColumn() ? tr("Expected null or unchanged here.") : tr("Expected null here."));
        return node;
    }

    void readOperator(FilterNode &node, const FilterToken &path)
    {
        static const std::map<QString, FilterNode::Operator> operators = {
            {"=", FilterNode::Equal},   {"==", FilterNode::Equal},   {"!=", FilterNode::Equal},
            {"<>", FilterNode::Equal},  {"<", FilterNode::Less},     {"<=", FilterNode::AtMost},
            {">", FilterNode::Greater}, {">=", FilterNode::AtLeast}, {"contains", FilterNode::Contains},
            {"~", FilterNode::Matches}, {"!~", FilterNode::Matches}};
        const FilterToken &token = take();
        const auto found = operators.find(token.isBare() ? token.text.toLower() : QString());
        if (found == operators.end()) {
            const QString near = suggestion(token.text, {"contains", "in", "is"});
            reject(token, tr("Expected an operator after %1: = != < <= > >= in contains ~ is.").arg(path.text) +
                              (token.text.size() > 1 ? near : QString()));
            return;
        }
        node.comparison = found->second;
        node.isNegated ^= token.text.startsWith('!') || token.text == "<>";
        static const QList<FilterField> numeric = {FilterField::Xid, FilterField::Lsn, FilterField::Time,
                                                   FilterField::Size, FilterField::Pid};
        if (node.comparison >= FilterNode::Contains && numeric.contains(node.field))
            reject(token, tr("%1 is not text: compare it with = != < <= > >= or in.").arg(path.text));
    }

    FilterToken value()
    {
        const FilterToken &token = take();
        if (token.is("null"))
            reject(token, tr("Nothing equals null. Write is null, or 'null' for the word."));
        else if (token.type == FilterToken::Symbol || token.type == FilterToken::End || token.is("and") ||
                 token.is("or"))
            reject(token, tr("Expected a value here."));
        return token;
    }

    QList<FilterToken> valueList()
    {
        QList<FilterToken> values;
        expect("(");
        do
            values.append(value());
        while (accept(","));
        expect(")");
        return values;
    }

    FilterNode withValues(FilterNode node, const QList<FilterToken> &tokens)
    {
        if (m_mistake)
            return node;
        if (!node.isOnColumn())
            node.subject = tokens.first();
        if (const auto values = readFilterValues(node, tokens, m_zone))
            node.values = *values;
        else
            reject({.position = values.error().position, .length = values.error().length}, values.error().message);
        return node;
    }

    const QList<FilterToken> m_tokens;
    const QTimeZone m_zone;
    qsizetype m_at = 0;
    int m_depth = 0;
    std::optional<FilterMistake> m_mistake;
};

} // namespace

const QStringList &filterFieldNames()
{
    static const QStringList names = {"kind",   "schema",  "table", "xid",     "lsn",    "time",  "size", "origin",
                                      "prefix", "channel", "pid",   "payload", "before", "after", "row"};
    return names;
}

std::expected<FilterNode, FilterMistake> parseFilter(const QString &text, const QTimeZone &zone)
{
    if (text.size() > LongestFilter)
        return std::unexpected(
            FilterMistake{tr("A filter may be %1 characters long at most.").arg(LongestFilter), LongestFilter});
    return FilterParser(text, zone).parse();
}

} // namespace Tusk
