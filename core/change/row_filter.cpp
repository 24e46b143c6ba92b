#include "core/change/row_filter.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>

#include <pg_query.h>

namespace Tusk {
namespace {

constexpr qsizetype LongestRowFilter = 20'000;

Result<QJsonValue> parseCondition(const QString &condition)
{
    const PgQueryParseResult parsed = pg_query_parse(("SELECT WHERE " + condition).toUtf8().constData());
    const auto release = qScopeGuard([&] { pg_query_free_parse_result(parsed); });
    if (parsed.error)
        return fail(Error::Kind::Input, QString::fromUtf8(parsed.error->message));
    const QJsonArray statements = QJsonDocument::fromJson(parsed.parse_tree)["stmts"].toArray();
    if (statements.size() != 1)
        return fail(Error::Kind::Input, tr("it is not one expression, or is nested too deeply"));
    return statements.first();
}

void gatherColumnNames(const QJsonValue &node, QStringList &names)
{
    if (const QJsonArray fields = node["ColumnRef"]["fields"].toArray(); !fields.isEmpty())
        names.append(fields.last()["String"]["sval"].toString());
    for (const QJsonValue child : node.toArray())
        gatherColumnNames(child, names);
    for (const QJsonValue child : node.toObject())
        gatherColumnNames(child, names);
}

} // namespace

Result<QStringList> rowFilterColumns(const QString &filter)
{
    if (filter.size() > LongestRowFilter)
        return fail(Error::Kind::Input, tr("it is longer than %1 characters").arg(LongestRowFilter));
    // Bare, it cannot close a bracket that it did not open; in brackets, it cannot end in a comment.
    TUSK_CHECK(parseCondition(filter));
    TUSK_TRY(tree, parseCondition('(' + filter + ')'));
    QStringList names;
    gatherColumnNames(tree, names);
    names.removeDuplicates();
    return names;
}

} // namespace Tusk
