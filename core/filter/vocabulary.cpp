#include "core/filter/vocabulary.h"

#include "core/filter/filter_text.h"
#include "core/filter/values.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

QStringList spelt(const QStringList &names, QString (*spell)(const QString &), const QString &prefix = {})
{
    QStringList texts;
    for (const QString &name : names)
        texts.append(prefix + spell(name));
    texts.sort();
    return texts;
}

bool isTableTest(const FilterNode &node)
{
    return node.type == FilterNode::Test && node.field == FilterField::Table && node.comparison == FilterNode::Equal;
}

} // namespace

bool Vocabulary::learn(CaptureReader &reader, QDeadlineTimer deadline)
{
    constexpr qsizetype AlwaysRead = 64; // Names may share a bit, so in a small capture and at the end, look anyway.
    const qsizetype count = reader.capture().blockCount();
    for (; m_nextBlock < count; ++m_nextBlock) {
        const Capture::Block block = reader.capture().block(m_nextBlock);
        if (m_nextBlock + AlwaysRead < count && !(block.summary.tables & ~m_seenNames) &&
            !(block.summary.kinds & kindMask(EventKind::Relation)))
            continue;
        if (deadline.hasExpired())
            return false;
        m_seenNames |= block.summary.tables;
        reader.visit(block, [this](qint64, const Record &, const Event &event) {
            learn(event);
            return true;
        });
        if (block.isOpen)
            break;
    }
    return true;
}

void Vocabulary::learn(const Event &event)
{
    constexpr qsizetype MostNames = 10'000;
    if (event.relation && std::exchange(m_lastSerial, event.relation->serial) != event.relation->serial)
        learn(*event.relation);
    for (const Relation *relation : event.truncated)
        learn(*relation);
    QSet<QString> &names = event.kind == EventKind::Notify ? m_channels : m_prefixes;
    if (event.is(kindMask(EventKind::Notify, EventKind::Message)) && names.size() < MostNames)
        names.insert(toQString(event.name));
}

void Vocabulary::learn(const Relation &relation)
{
    QStringList &columns = m_columns[{toQString(relation.schema), toQString(relation.name)}];
    for (qsizetype index = 0; index < qsizetype(relation.columns.size()); ++index) {
        const QString name = toQString(relation.columns[index].name);
        if (columns.value(index) != name && !columns.contains(name))
            columns.append(name);
    }
}

QList<Vocabulary::TableName> Vocabulary::tablesNamed(const QString &name) const
{
    QList<TableName> tables;
    for (auto table = m_columns.keyBegin(); table != m_columns.keyEnd(); ++table) {
        if (table->second == name || table->first + '.' + table->second == name)
            tables.append(*table);
    }
    return tables;
}

QStringList Vocabulary::tableNames() const
{
    QStringList names;
    for (auto table = m_columns.keyBegin(); table != m_columns.keyEnd(); ++table)
        names.append(table->second);
    names.removeDuplicates();
    return names;
}

QStringList Vocabulary::columnNames(const QString &text) const
{
    QList<TableName> tables;
    const QList<FilterToken> tokens = tokenizeFilter(text);
    for (qsizetype index = 2; index < tokens.size(); ++index) {
        if (tokens[index - 2].is("table") && tokens[index - 1].is("="))
            tables += tablesNamed(tokens[index].text);
    }
    QStringList names;
    for (const TableName &table : tables.isEmpty() ? m_columns.keys() : tables)
        names += m_columns[table];
    names.removeDuplicates();
    return names;
}

Vocabulary::Completion Vocabulary::complete(const QString &text) const
{
    QList<FilterToken> tokens = tokenizeFilter(text);
    tokens.removeLast();
    const bool isInWord =
        !tokens.isEmpty() && tokens.last().end() == text.size() && tokens.last().type != FilterToken::Symbol;
    const FilterToken word = isInWord ? tokens.takeLast() : FilterToken{.position = text.size()};
    const auto before = [&tokens](qsizetype steps) { return tokens.value(tokens.size() - steps); };

    // In a list of values, look back to its field.
    qsizetype back = 1;
    while (before(back).is(","))
        back += 2;
    back += before(back).is("(") && before(back + 1).is("in") ? 1 : 0;
    const bool wantsValue =
        QStringList{"=", "==", "!=", "<>", "in"}.contains(before(back).text.toLower()) && before(back).isBare();
    const FilterToken field = before(before(back + 1).is("not") ? back + 2 : back + 1);
    const auto startsCondition = [](const FilterToken &previous) {
        return previous.type == FilterToken::End || previous.is("and") || previous.is("or") || previous.is("not") ||
               previous.is("(");
    };

    QStringList choices;
    if (wantsValue) {
        QStringList schemas;
        for (auto table = m_columns.keyBegin(); table != m_columns.keyEnd(); ++table)
            schemas.append(table->first);
        choices = field.is("kind")      ? eventKindNames()
                  : field.is("table")   ? spelt(tableNames(), filterName)
                  : field.is("schema")  ? spelt(schemas, filterName)
                  : field.is("channel") ? spelt(m_channels.values(), filterName)
                  : field.is("prefix")  ? spelt(m_prefixes.values(), filterName)
                                        : QStringList();
    } else if (before(1).is("(") && before(2).is("changed")) {
        choices = spelt(columnNames(text), filterName);
    } else if (before(1).is("is") || (before(1).is("not") && before(2).is("is"))) {
        choices = {"null", "unchanged"};
    } else if (!startsCondition(before(1))) {
        const bool followsField = before(1).type == FilterToken::Path && startsCondition(before(2));
        choices = followsField ? QStringList{"contains", "in", "is"} : QStringList{"and", "or"};
    } else if (word.parts.size() == 2 && filterFieldNames().indexOf(word.parts[0].text) >= int(FilterField::Before)) {
        choices = spelt(columnNames(text), filterName, word.parts[0].text + '.');
    } else {
        choices = filterFieldNames().first(int(FilterField::Before)) +
                  QStringList{"before.", "after.", "row.", "changed(", "not"};
    }
    choices.removeDuplicates();
    const QString typed = text.mid(word.position);
    choices.removeIf([&](const QString &choice) {
        return choice == typed || !QString(choice).remove('"').startsWith(word.text, Qt::CaseInsensitive);
    });
    return {word.position, choices};
}

std::optional<FilterMistake> Vocabulary::doubt(const Filter &filter) const
{
    return filter.isEmpty() || m_columns.isEmpty() ? std::nullopt : doubt(*filter.root());
}

std::optional<FilterMistake> Vocabulary::doubt(const FilterNode &node) const
{
    const auto unseen = [&node](const QString &sentence, const QString &name, const QStringList &known) {
        return FilterMistake{sentence.arg(name) + suggestion(name, known), node.subject.position, node.subject.length};
    };
    for (const FilterNode &child : node.children) {
        if (std::optional<FilterMistake> found = doubt(child))
            return found;
    }
    if (const QString column = toQString(node.column);
        !column.isEmpty() &&
        !columnNames().contains(column, node.isColumnQuoted ? Qt::CaseSensitive : Qt::CaseInsensitive))
        return unseen(tr("No column %1 has been seen in this capture."), column, columnNames());
    const QString &name = node.subject.text;
    if (isTableTest(node) && tablesNamed(name).isEmpty() &&
        (!node.subject.isBare() || tablesNamed(name.toLower()).isEmpty()))
        return unseen(tr("No table %1 has been seen in this capture."), name.section('.', -1), tableNames());
    return std::nullopt;
}

QStringList Vocabulary::columnsOfOnlyTable(const Filter &filter) const
{
    if (filter.isEmpty())
        return m_columns.size() == 1 ? m_columns.first() : QStringList();
    const FilterNode &root = *filter.root();
    for (const FilterNode &node : root.type == FilterNode::And ? std::span(root.children) : std::span(&root, 1)) {
        if (!isTableTest(node) || node.isNegated || node.values->count != 1)
            continue;
        QStringList names;
        for (const TableName &table :
             tablesNamed(node.subject.text) + tablesNamed(toQString(node.values->folded.front())))
            names += m_columns[table];
        names.removeDuplicates();
        return names;
    }
    return columnsOfOnlyTable({});
}

} // namespace Tusk
