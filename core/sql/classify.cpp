#include "core/sql/classify.h"

#include "core/sql/functions.h"
#include "core/sql/lexer.h"
#include "core/sql/split.h"
#include "protocol/base/result.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>
#include <QSet>

#include <pg_query.h>

namespace Tusk {
namespace {

/// libpg_query recurses once for each operator of a chain, and does not watch its stack.
constexpr int MostSyntaxTokens = 10'000;

Result<QJsonArray> parseTree(const QString &sql)
{
    int count = 0;
    SqlLexer lexer(sql);
    while (const std::optional<SqlToken> token = lexer.next()) {
        const bool isData = token->kind == SqlToken::String || token->kind == SqlToken::Number || token->isSymbol(',');
        if (!isData && ++count > MostSyntaxTokens)
            return fail(Error::Kind::Input, tr("more than 10,000 words and operators in one statement"));
    }
    if (sql.contains(QChar::Null))
        return fail(Error::Kind::Input, tr("a zero byte"));

    const PgQueryParseResult parsed = pg_query_parse(sql.toUtf8().constData());
    const auto release = qScopeGuard([&parsed] { pg_query_free_parse_result(parsed); });
    if (parsed.error)
        return fail(Error::Kind::Input, QString::fromUtf8(parsed.error->message));
    const QJsonDocument tree = QJsonDocument::fromJson(parsed.parse_tree);
    if (tree.isNull())
        return fail(Error::Kind::Input, tr("nested too deeply"));
    return tree["stmts"].toArray();
}

QStringList nameParts(const QJsonValue &list)
{
    QStringList parts;
    for (const auto &part : list.toArray())
        parts.append(part.toObject().value("String")["sval"].toString());
    return parts;
}

/// A constant's text, or nothing for any other expression.
std::optional<QString> constantText(const QJsonValue &node)
{
    const QJsonValue constant = node["A_Const"];
    if (constant["sval"].isObject())
        return constant["sval"]["sval"].toString().toLower();
    if (constant["boolval"].isObject())
        return constant["boolval"]["boolval"].toBool() ? "true" : "false";
    if (constant["ival"].isObject())
        return QString::number(constant["ival"]["ival"].toInt());
    return std::nullopt;
}

bool isTrueConstant(const QJsonValue &node)
{
    return QStringList{"on", "true", "yes", "1", "t"}.contains(constantText(node).value_or(QString()));
}

class Classifier
{
public:
    void addStatement(const QString &sql)
    {
        facts.spansTransactions = facts.spansTransactions || m_hasEndedTransaction;
        const Result<QJsonArray> statements = parseTree(sql);
        if (!statements) {
            if (facts.parseError.isEmpty())
                facts.parseError = statements.error().message;
            forbid(tr("SQL that it cannot parse (%1)").arg(statements.error().message));
            facts.mayChangeSession = true;
            return;
        }
        m_command = SqlLexer(sql).next().value_or(SqlToken()).text.toString().toUpper();
        for (const auto &statement : *statements) {
            const QJsonObject node = statement.toObject().value("stmt").toObject();
            facts.statementTypes.append(node.keys());
            m_explainsOnly = false;
            walk(node);
        }
    }

    SqlFacts facts;

private:
    void mayWrite() { facts.isKnownReadOnly = facts.isDeterministic = false; }

    void forbid(const QString &what)
    {
        mayWrite();
        if (facts.forbiddenWhenReadOnly.isEmpty())
            facts.forbiddenWhenReadOnly = what;
    }

    void walk(const QJsonValue &value)
    {
        for (const auto &element : value.toArray())
            walk(element);
        const QJsonObject object = value.toObject();
        if (object.contains("relname"))
            addRelation({object["schemaname"].toString(), object["relname"].toString()});
        for (auto member = object.begin(); member != object.end(); ++member) {
            visit(member.key(), member.value());
            walk(member.value());
        }
    }

    void addRelation(const SqlRelation &relation)
    {
        if (!m_seenRelations.contains({relation.schema, relation.name})) {
            m_seenRelations.insert({relation.schema, relation.name});
            facts.relations.append(relation);
        }
    }

    void visit(const QString &type, const QJsonValue &node)
    {
        if (type.endsWith("Stmt") && type[0].isUpper()) {
            visitStatement(type, node);
        } else if (type == "FuncCall") {
            visitCall(nameParts(node["funcname"]), node["args"].toArray());
        } else if (type == "indirection" || type == "ColumnRef") {
            // (argument).function and row.function are calls too.
            for (const QString &name : type == "ColumnRef" ? nameParts(node["fields"]).mid(1) : nameParts(node)) {
                if ((type == "indirection" || name.startsWith("pg_")) &&
                    functionEffect(name) == FunctionEffect::Escapes)
                    forbid(name + "()");
                else if (name == "nextval")
                    mayWrite();
            }
        } else if (type == "intoClause") {
            facts.mayChangeSession = true;
            forbid("SELECT INTO");
        } else if (type == "lockingClause") {
            forbid(tr("row locks"));
        } else if (type == "SQLValueFunction" || type == "RangeTableSample") {
            facts.isDeterministic = false;
        } else if (type == "sval" && node.isString()) {
            static const QStringList moments = {"now", "today", "tomorrow", "yesterday"};
            facts.isDeterministic = facts.isDeterministic && !moments.contains(node.toString(), Qt::CaseInsensitive);
        } else if (type == "DefElem" && node["defname"] == "transaction_read_only" && !isTrueConstant(node["arg"])) {
            forbid(tr("a switch to read-write"));
        }
    }

    void visitStatement(const QString &type, const QJsonValue &node)
    {
        static const QStringList sessionOnly = {
            "DeclareCursorStmt", "FetchStmt",  "ClosePortalStmt", "PrepareStmt", "ExecuteStmt",
            "DeallocateStmt",    "ListenStmt", "UnlistenStmt",    "DiscardStmt", "VariableSetStmt"};
        static const QStringList rowChanges = {"InsertStmt", "UpdateStmt", "DeleteStmt", "MergeStmt"};
        if (type == "SelectStmt")
            return;
        facts.isDeterministic = false;
        if (type == "VariableShowStmt")
            return;
        if (type == "ExplainStmt") {
            const auto isAnalyze = [](const QJsonValue &option) { return option["DefElem"]["defname"] == "analyze"; };
            const QJsonArray options = node["options"].toArray();
            // Planning runs functions, so only the statement's own kind is excused.
            m_explainsOnly = std::none_of(options.begin(), options.end(), isAnalyze);
        } else if (type == "CopyStmt") {
            if (node["is_from"].toBool() || !node["filename"].isUndefined())
                forbid(tr("COPY, except TO STDOUT"));
            facts.isKnownReadOnly = false;
        } else if (type == "TransactionStmt") {
            const QString kind = node["kind"].toString();
            mayWrite();
            m_hasEndedTransaction =
                m_hasEndedTransaction || kind == "TRANS_STMT_COMMIT" || kind == "TRANS_STMT_ROLLBACK";
            if (kind.contains("PREPARE"))
                forbid(tr("prepared transactions"));
        } else if (sessionOnly.contains(type)) {
            mayWrite();
            facts.mayChangeSession = true;
            if (type == "VariableSetStmt")
                visitSet(node);
        } else if (rowChanges.contains(type)) {
            if (m_explainsOnly)
                mayWrite();
            else
                forbid(type.chopped(4).toUpper());
        } else {
            facts.mayChangeSession = true;
            forbid(type == "AlterSystemStmt" ? "ALTER SYSTEM" : m_command);
        }
    }

    void visitSet(const QJsonValue &node)
    {
        const QString name = node["name"].toString().toLower();
        const bool isLocal = node["is_local"].toBool() || name.startsWith("transaction") ||
                             node["kind"].toString().startsWith("VAR_RESET");
        changeSetting(name, node["args"][0], isLocal);
    }

    void changeSetting(const QString &name, const QJsonValue &value, bool isLocal)
    {
        if (!isLocal)
            facts.sessionSettings.append(name);
        if (name.endsWith("transaction_read_only") && !isTrueConstant(value))
            forbid(tr("a switch to read-write"));
    }

    void visitCall(const QStringList &qualifiedName, const QJsonArray &arguments)
    {
        const QString &name = qualifiedName.last();
        if (!facts.functions.contains(name))
            facts.functions.append(name);
        FunctionEffect effect = functionEffect(name);
        if (effect != FunctionEffect::Escapes && qualifiedName.size() > 1 && qualifiedName.first() != "pg_catalog")
            effect = FunctionEffect::Unknown;

        if (name == "set_config") {
            const std::optional<QString> setting = constantText(arguments.at(0));
            if (!setting)
                forbid(tr("set_config() with a computed name"));
            changeSetting(setting.value_or(name), arguments.at(1), isTrueConstant(arguments.at(2)));
        }
        if (effect == FunctionEffect::Escapes)
            forbid(name + "()");
        if (effect == FunctionEffect::Unknown)
            mayWrite();
        facts.mayChangeSession =
            facts.mayChangeSession || effect == FunctionEffect::Unknown || effect == FunctionEffect::Escapes;
        facts.isDeterministic = facts.isDeterministic && effect == FunctionEffect::Pure;
    }

    QString m_command;
    QSet<std::pair<QString, QString>> m_seenRelations;
    bool m_explainsOnly = false;
    bool m_hasEndedTransaction = false;
};

} // namespace

SqlFacts classifySql(const QString &sql)
{
    Classifier classifier;
    for (const SqlSpan &span : splitStatements(sql))
        classifier.addStatement(span.textIn(sql));
    return classifier.facts;
}

} // namespace Tusk
