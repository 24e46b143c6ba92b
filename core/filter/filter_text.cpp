#include "core/filter/filter_text.h"

#include "core/filter/lexer.h"
#include "protocol/base/text.h"

#include <QRegularExpression>

namespace Tusk {

QString filterName(const QString &name)
{
    static const QRegularExpression plain(R"(\A(?!(?:and|or|not|null)\z)[a-z_][a-z0-9_]*\z)");
    return plain.match(name).hasMatch() ? name : '"' + QString(name).replace('"', "\"\"") + '"';
}

QString filterValue(const QString &value)
{
    static const QRegularExpression integer(R"(\A(?:0|-?[1-9][0-9]*)\z)");
    return integer.match(value).hasMatch() ? value : '\'' + QString(value).replace('\'', "''") + '\'';
}

QString tableFilter(std::string_view schema, std::string_view name)
{
    const QString table = filterName(toQString(name));
    if (schema.empty())
        return "table = " + table;
    if (schema.find('.') == std::string_view::npos && name.find('.') == std::string_view::npos)
        return "table = " + filterName(toQString(schema)) + '.' + table;
    return "schema = " + filterName(toQString(schema)) + " and table = " + table;
}

QString timeFilter(Timestamp first, Timestamp end)
{
    return QString("time >= '%1' and time < '%2'").arg(first.toString(), end.toString());
}

QString excludingFilter(const QString &condition)
{
    return '(' + condition + ") is not true";
}

QString bothFilters(const QString &one, const QString &other)
{
    QStringList parts;
    for (const QString &text : {one.trimmed(), other.trimmed()}) {
        int depth = 0;
        const bool hasOpenOr = std::ranges::any_of(tokenizeFilter(text), [&depth](const FilterToken &token) {
            depth += token.is("(") - token.is(")");
            return depth == 0 && (token.is("or") || token.is("||"));
        });
        if (!text.isEmpty())
            parts.append(hasOpenOr ? '(' + text + ')' : text);
    }
    return parts.join(" and ");
}

} // namespace Tusk
