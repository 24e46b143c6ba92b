#include "core/export/sql_statements.h"

#include "core/event/event_text.h"
#include "core/event/row_key.h"
#include "core/text/escaping.h"
#include "protocol/base/quoting.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

/// On one line, and harmless to a terminal.
void appendSqlValue(TextBuffer &out, const Cell &cell)
{
    if (cell.state == Cell::Null) {
        out << "NULL";
        return;
    }
    const size_t prefix = out.size();
    out << "E'";
    std::string_view rest = cell.text;
    for (size_t special = 0; (special = rest.find_first_of("'\\")) != std::string_view::npos;
         rest.remove_prefix(special + 1)) {
        appendPrintable(out, rest.substr(0, special + 1));
        out << rest[special];
    }
    appendPrintable(out, rest);
    out << '\'';
    if (out.view().find('\\', prefix) == std::string_view::npos) { // It needs no E after all.
        char *const start = out.reserve(0) - (out.size() - prefix);
        std::memmove(start, start + 1, out.size() - prefix - 1);
        out.truncate(out.size() - 1);
    }
}

std::string sqlName(std::string_view name)
{
    const QString quoted = quoteIdentifier(toQString(name));
    const auto isControl = [](QChar each) { return each.category() == QChar::Other_Control; };
    if (std::ranges::none_of(quoted, isControl))
        return quoted.toStdString();
    QString escaped = "U&";
    for (const QChar each : quoted)
        escaped += isControl(each) || each == '\\' ? QString("\\%1").arg(int(each.unicode()), 4, 16, QChar('0'))
                                                   : QString(each);
    return escaped.toStdString();
}

/// Whether values of the type that are equal are also the same. Others have no `=`, or call 1.0 and 1.00 equal.
bool hasExactEquality(std::string_view type)
{
    static constexpr std::string_view Types[] = {"smallint",          "integer", "bigint", "boolean", "text",
                                                 "character varying", "uuid",    "bytea",  "date"};
    return type.starts_with("timestamp") || std::ranges::find(Types, type) != std::end(Types);
}

} // namespace

Error sqlRefusal(SqlDirection direction, const Event &event, const QString &why)
{
    TextBuffer what;
    what << kindLabel(event.kind);
    if (event.relation || !event.truncated.empty())
        appendSubject(what << " on ", event);
    if (event.lsn)
        (what << " at ").write(event.lsn);
    return {.kind = Error::Kind::Refused,
            .message =
                (direction == SqlDirection::Undo ? tr("Cannot undo the %1: %2.") : tr("Cannot replay the %1: %2."))
                    .arg(what.toQString(), why)};
}

std::string SqlStatements::target(const Relation &relation) const
{
    return (m_plugin.factsOf(relation).isInherited ? "ONLY " : "") +
           (relation.schema.empty() ? "" : sqlName(relation.schema) + '.') + sqlName(relation.name);
}

void SqlStatements::describe(const Relation &relation)
{
    const TableFacts &facts = m_plugin.factsOf(relation);
    m_table = {.serial = relation.serial, .target = target(relation), .key = keyColumns(relation, m_plugin)};
    m_table.name = m_table.target.substr(facts.isInherited ? std::strlen("ONLY ") : 0);
    for (const Column &column : relation.columns) {
        if (std::ranges::find(facts.generated, column.name) == facts.generated.end())
            m_table.writable.push_back(m_table.columns.size());
        m_table.columns.push_back(sqlName(column.name));
    }
}

Status SqlStatements::writeRow(const Event &event, TextBuffer &out)
{
    const Relation &relation = *event.relation;
    if (relation.serial != m_table.serial)
        describe(relation);
    m_old.assign(relation.columns.size(), {});
    m_new.resize(relation.columns.size());
    for (size_t column = 0; column < m_new.size(); ++column)
        m_new[column] = newCell(event, column);
    std::ranges::copy(event.before, m_old.begin());
    for (const size_t column : m_table.key)
        m_old[column] = oldKeyCell(event, column);

    const auto refuse = [&](const QString &why) {
        Error error = sqlRefusal(m_direction, event, why);
        error.hint =
            tr("Leave the table out with a filter. For later changes, the server can be made to send whole old rows.");
        error.fix = QString("ALTER TABLE %1 REPLICA IDENTITY FULL;").arg(toQString(m_table.name));
        return fail(error);
    };
    if (std::ranges::any_of(m_old, &Cell::isUndecoded) || std::ranges::any_of(m_new, &Cell::isUndecoded))
        return fail(sqlRefusal(m_direction, event, tr("a value came in a binary form that Tuskscope cannot read")));
    const bool undoes = m_direction == SqlDirection::Undo;
    if (event.kind != EventKind::Insert) {
        // A text plugin's delete names only the columns that it sends.
        const bool isWhole = std::ranges::all_of(m_old, &Cell::isKnown) && !event.before.empty() &&
                             (relation.oid != 0 || !event.beforeIsKey);
        if (undoes && !isWhole)
            return refuse(tr("the server did not send the old values"));
        if (std::ranges::none_of(m_old, &Cell::isKnown))
            return refuse(tr("the server did not send which row it was, and no key of the table is known"));
    }

    const Row &from = undoes ? m_new : m_old;
    const Row &to = undoes ? m_old : m_new;
    if (event.kind == EventKind::Update) {
        writeUpdate(event, from, to, out);
    } else if ((event.kind == EventKind::Insert) != undoes) {
        writeInsert(to, out);
    } else {
        writeWhere(relation, from, out << "DELETE FROM " << m_table.target);
    }
    return {};
}

void SqlStatements::writeInsert(const Row &row, TextBuffer &out) const
{
    out << "INSERT INTO " << m_table.name;
    if (m_table.writable.empty()) {
        out << " DEFAULT VALUES;\n";
        return;
    }
    std::string_view separator = " (";
    for (const size_t column : m_table.writable)
        out << std::exchange(separator, ", ") << m_table.columns[column];
    separator = ") OVERRIDING SYSTEM VALUE VALUES (";
    for (const size_t column : m_table.writable)
        appendSqlValue(out << std::exchange(separator, ", "), row[column]);
    out << ");\n";
}

void SqlStatements::writeUpdate(const Event &event, const Row &from, const Row &to, TextBuffer &out) const
{
    const size_t start = out.size();
    out << "UPDATE " << m_table.target;
    std::string_view separator = " SET ";
    for (const size_t column : m_table.writable) {
        if (to[column].isKnown() && (from[column].state != to[column].state || from[column].text != to[column].text))
            appendSqlValue(out << std::exchange(separator, ", ") << m_table.columns[column] << " = ", to[column]);
    }
    if (separator == ", ")
        writeWhere(*event.relation, from, out);
    else
        out.truncate(start);
}

void SqlStatements::writeWhere(const Relation &relation, const Row &row, TextBuffer &out) const
{
    const bool hasKey = !m_table.key.empty() && std::ranges::all_of(m_table.key, [&row](size_t column) {
        return row[column].state == Cell::Value;
    });
    // With no key there may be equal rows, of which the change met one.
    if (!hasKey)
        out << " WHERE (tableoid, ctid) = (SELECT tableoid, ctid FROM " << m_table.target;
    std::string_view separator = " WHERE ";
    for (const size_t column : hasKey ? m_table.key : m_table.writable) {
        if (!row[column].isKnown())
            continue;
        const std::string &name = m_table.columns[column];
        out << std::exchange(separator, " AND ");
        if (row[column].state == Cell::Null)
            out << name << " IS NOT DISTINCT FROM NULL"; // IS NULL also holds for a composite value of NULLs.
        else if (hasKey || hasExactEquality(relation.columns[column].type))
            appendSqlValue(out << name << " = ", row[column]);
        else
            appendSqlValue(out << name << " IS DISTINCT FROM NULL AND concat(" << name << ") = ", row[column]);
    }
    out << (hasKey ? ";\n" : " LIMIT 1);\n");
}

} // namespace Tusk
