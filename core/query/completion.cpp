#include "core/query/completion.h"

#include "core/sql/lexer.h"
#include "core/sql/split.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Tusk {
namespace {

const QStringList &sqlKeywords()
{
    static const QStringList words = [] {
        QStringList list =
            QString(
                "add all alter analyze and any array as asc atomic begin between by call cascade case cast check "
                "checkpoint column comment commit concurrently conflict connection constraint copy create cross csv "
                "current_date current_timestamp current_user database declare default delete desc disable distinct do "
                "drop "
                "else enable end except execute exists explain extension false fetch filter for foreign from full "
                "function grant group having header identity if ilike in index inner insert intersect interval into is "
                "isolation join key language lateral left like limit listen local lock materialized merge not nothing "
                "notify null nulls offset on only or order outer over partition prepare primary procedure publication "
                "recursive references refresh reindex release rename replace replica reset returning returns revoke "
                "right "
                "role rollback savepoint schema select sequence set show stdin stdout subscription system table tables "
                "temporary then to transaction trigger true truncate union unique unlisten update using vacuum values "
                "verbose view when where window with")
                .split(' ');
        list.sort();
        return list;
    }();
    return words;
}

bool isName(const SqlToken &token)
{
    return token.kind == SqlToken::Word || token.kind == SqlToken::QuotedName;
}

struct TableMention
{
    QString name;
    QStringList calledBy;
};

/// Any name where a table could stand. The server drops those that are none.
QList<TableMention> tablesMentioned(const QList<SqlToken> &tokens)
{
    static const QStringList openers = {"from", "join", "update", "into", "table", "only", "using", "copy", ","};
    QList<TableMention> mentions;
    for (qsizetype at = 1; at < tokens.size(); ++at) {
        if (!isName(tokens[at]) || !openers.contains(tokens[at - 1].text, Qt::CaseInsensitive))
            continue;
        qsizetype last = at;
        QString name = tokens[at].text.toString();
        if (at + 2 < tokens.size() && tokens[at + 1].isSymbol('.') && isName(tokens[at + 2]))
            name += '.' + tokens[last = at + 2].text.toString();
        const SqlToken alias = tokens.value(last + (tokens.value(last + 1).isWord(u"as") ? 2 : 1));
        if (name.count('"') % 2 == 0)
            mentions.append({name, {tokens[last].text.toString(), alias.text.toString()}});
    }
    return mentions;
}

} // namespace

bool isSqlKeyword(QStringView word)
{
    const auto isLess = [](QStringView left, QStringView right) {
        return left.compare(right, Qt::CaseInsensitive) < 0;
    };
    return std::binary_search(sqlKeywords().begin(), sqlKeywords().end(), word, isLess);
}

std::optional<Completion> Completion::at(const QString &script, qsizetype position)
{
    const SqlSpan span = statementAt(script, position).value_or(SqlSpan{0, script.size()});
    const qsizetype start = span.start <= position ? span.start : 0;
    position -= start;

    Completion completion;
    QList<SqlToken> others;
    qsizetype countBefore = 0;
    SqlLexer lexer(QStringView(script).mid(start, std::max(span.end() - start, position)));
    while (const std::optional<SqlToken> token = lexer.next()) {
        const bool holdsCursor = token->start < position && position <= token->end();
        if (holdsCursor && isName(*token))
            completion.m_typed = token->text.first(position - token->start).toString();
        else if (holdsCursor && token->kind != SqlToken::Symbol)
            return std::nullopt;
        else if (token->kind != SqlToken::Comment)
            others.append(*token);
        countBefore = token->start < position ? others.size() : countBefore;
    }
    if (countBefore > 1 && others[countBefore - 1].isSymbol('.') && isName(others[countBefore - 2])) {
        completion.m_qualifier = others[countBefore - 2].text.toString();
        others.remove(countBefore - 2, 2);
    }
    for (const TableMention &table : tablesMentioned(others)) {
        if (completion.m_qualifier.isEmpty() || table.calledBy.contains(completion.m_qualifier, Qt::CaseInsensitive))
            completion.m_tables.append(table.name);
    }
    if (completion.m_tables.isEmpty() && !completion.m_qualifier.isEmpty())
        completion.m_tables.append(completion.m_qualifier);
    completion.m_tables.removeDuplicates();
    return completion;
}

Statement Completion::lookup() const
{
    return Statement::withText(
        R"(
        SELECT quote_ident(attname), 1 FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped
           AND attrelid IN (SELECT to_regclass(name) FROM json_array_elements_text($2) name)
        UNION ALL
        SELECT quote_ident(relname), 2 + (oid < 16384)::int FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
           AND CASE $1 WHEN '' THEN pg_table_is_visible(oid) ELSE relnamespace = to_regnamespace($1) END
        UNION ALL
        SELECT quote_ident(nspname), 2 FROM pg_namespace WHERE $1 = '' AND nspname !~ '^pg_(toast|temp)'
        ORDER BY 2, 1 LIMIT 50000)",
        {m_qualifier, QJsonDocument(QJsonArray::fromStringList(m_tables)).toJson(QJsonDocument::Compact)});
}

QStringList Completion::choices(const QList<QStringList> &found) const
{
    const QStringView start = QStringView(m_typed).mid(m_typed.startsWith('"'));
    QStringList choices;
    for (const QStringList &row : found) {
        if (QStringView(row[0]).mid(row[0].startsWith('"')).startsWith(start, Qt::CaseInsensitive))
            choices.append(row[0]);
    }
    for (const QString &word : m_qualifier.isEmpty() ? sqlKeywords() : QStringList()) {
        if (word.startsWith(m_typed, Qt::CaseInsensitive))
            choices.append(m_typed.isLower() ? word : word.toUpper());
    }
    choices.removeDuplicates();
    return choices.mid(0, 200);
}

} // namespace Tusk
