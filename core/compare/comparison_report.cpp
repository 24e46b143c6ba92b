#include "core/compare/comparison_report.h"

#include "core/compare/repair.h"
#include "core/text/escaping.h"
#include "core/text/units.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace Tusk {
namespace {

QStringList structureRepairs(const TableComparison &table)
{
    QStringList repairs;
    for (const StructureDifference &difference : table.structure) {
        if (!difference.repair.isEmpty())
            repairs.append(difference.repair);
    }
    return repairs;
}

QJsonObject tableJson(const TableComparison &table)
{
    QJsonArray structure;
    for (const StructureDifference &difference : table.structure)
        structure.append(QJsonObject{
            {"kind", difference.kindName()}, {"column", difference.column}, {"summary", difference.summary}});
    QJsonArray rows;
    const auto side = [&](const SqlValues &values) {
        return values.isEmpty() ? QJsonValue() : rowJson(table.rows.columns, values);
    };
    for (const RowDifference &difference : table.rows.differences)
        rows.append(QJsonObject{{"kind", difference.kind()},
                                {"key", rowJson(table.rows.keyColumns, difference.key)},
                                {"confirmed", difference.isConfirmed},
                                {"publisher", side(difference.publisher)},
                                {"subscriber", side(difference.subscriber)}});
    const bool isCounted = table.notChecked.isEmpty() && table.rows.isComplete;
    return {{"table", table.table},
            {"summary", table.summary()},
            {"row_filter", table.filter.isEmpty() ? QJsonValue() : table.filter},
            {"publisher_rows", isCounted ? table.rows.publisherRows : QJsonValue()},
            {"subscriber_rows", isCounted ? table.rows.subscriberRows : QJsonValue()},
            {"complete", isCounted},
            {"structure", structure},
            {"differences", rows},
            {"notes", QJsonArray::fromStringList(table.notes)},
            {"repair", QJsonArray::fromStringList(structureRepairs(table) + table.rowRepairs)}};
}

QString uncheckedSequences(const SequenceCheck &check)
{
    return tr("%1 not checked: %2").arg(formatCount(check.unchecked, tr("sequence"), tr("sequences")), check.reason);
}

} // namespace

QJsonObject rowJson(const QStringList &columns, const SqlValues &values)
{
    QJsonObject row;
    for (int index = 0; index < columns.size(); ++index)
        row.insert(columns[index], values[index] ? QJsonValue(*values[index]) : QJsonValue());
    return row;
}

QString describeDifference(const RowComparison &rows, const RowDifference &difference)
{
    if (difference.publisher.isEmpty() || difference.subscriber.isEmpty())
        return describeValues(rows.columns, difference.publisher + difference.subscriber);
    QStringList columns;
    SqlValues ours;
    SqlValues theirs;
    for (int index = 0; index < rows.columns.size(); ++index) {
        if (difference.publisher[index] != difference.subscriber[index]) {
            columns.append(rows.columns[index]);
            ours.append(difference.publisher[index]);
            theirs.append(difference.subscriber[index]);
        }
    }
    return tr("%1: the publisher has %2; the subscriber has %3")
        .arg(describeValues(rows.keyColumns, difference.key), describeValues(columns, ours),
             describeValues(columns, theirs));
}

QString describeSequence(const LaggingSequence &sequence)
{
    return tr("Sequence %1 would give %2 next on the subscriber, but %3.%4 has already reached %5.")
        .arg(sequence.name, sequence.nextValue, sequence.table, sequence.column, sequence.columnEnd);
}

QString comparisonVerdict(const Comparison &comparison)
{
    const qint64 differing = std::ranges::count_if(comparison.tables, &TableComparison::differs);
    const qint64 unchecked = comparison.tables.size() -
                             std::ranges::count_if(comparison.tables, &QString::isEmpty, &TableComparison::notChecked);
    const QString tables = formatCount(comparison.tables.size(), tr("table"), tr("tables"));
    QStringList parts{differing ? tr("Differences in %1 of %2.").arg(formatCount(differing), tables)
                                : tr("No difference found in %1.").arg(tables)};
    if (!comparison.sequences.lagging.isEmpty())
        parts.append(
            formatCount(comparison.sequences.lagging.size(), tr("sequence is behind."), tr("sequences are behind.")));
    if (unchecked)
        parts.append(tr("The rows of %1 were not compared.").arg(formatCount(unchecked, tr("table"), tr("tables"))));
    if (comparison.sequences.unchecked)
        parts.append(uncheckedSequences(comparison.sequences));
    return parts.join(' ');
}

QString repairScript(const Comparison &comparison)
{
    QStringList structure;
    QStringList rows;
    QStringList sequences;
    for (const TableComparison &table : comparison.tables) {
        structure += structureRepairs(table);
        rows += table.rowRepairs;
    }
    for (const LaggingSequence &sequence : comparison.sequences.lagging)
        sequences.append(sequence.repair);
    const QStringList all = structure + (rows.isEmpty() ? rows : asApplyWorker(rows)) + sequences;
    return all.isEmpty() ? QString()
                         : tr("-- For the subscriber. Read it first: it overwrites and deletes rows there.") + '\n' +
                               all.join('\n') + '\n';
}

QString comparisonText(const Comparison &comparison)
{
    QStringList lines;
    for (const TableComparison &table : comparison.tables) {
        const bool isCounted = table.notChecked.isEmpty() && table.rows.isComplete;
        lines.append(table.table + ": " + table.summary() +
                     (isCounted ? tr(" (%1 on the publisher, %2 on the subscriber)")
                                      .arg(formatCount(table.rows.publisherRows, tr("row"), tr("rows")),
                                           formatCount(table.rows.subscriberRows))
                                : QString()));
        QStringList details = table.notes;
        if (!table.filter.isEmpty())
            details.append(tr("Row filter: %1").arg(table.filter));
        for (const StructureDifference &difference : table.structure)
            details.append(difference.summary);
        if (!table.notChecked.isEmpty() && !details.contains(table.notChecked))
            details.append(table.notChecked);
        for (const RowDifference &difference : table.rows.differences)
            details.append(difference.kind().leftJustified(8) + (difference.isConfirmed ? "" : tr("(unconfirmed) ")) +
                           describeDifference(table.rows, difference).replace('\n', "\\n"));
        for (const QString &detail : details)
            lines.append("  " + detail);
    }
    std::ranges::transform(comparison.sequences.lagging, std::back_inserter(lines), describeSequence);
    lines << "" << comparisonVerdict(comparison);
    if (const QString script = repairScript(comparison); !script.isEmpty())
        lines << "" << script.trimmed();
    return printableLines(lines.join('\n')) + '\n';
}

QByteArray comparisonJson(const Comparison &comparison)
{
    QJsonArray tables;
    QJsonArray notChecked;
    for (const TableComparison &table : comparison.tables) {
        tables.append(tableJson(table));
        if (!table.notChecked.isEmpty())
            notChecked.append(QJsonObject{{"id", table.table}, {"reason", table.notChecked}});
    }
    if (comparison.sequences.unchecked)
        notChecked.append(QJsonObject{{"id", "sequences"}, {"reason", uncheckedSequences(comparison.sequences)}});
    QJsonArray sequences;
    for (const LaggingSequence &sequence : comparison.sequences.lagging)
        sequences.append(QJsonObject{{"sequence", sequence.name},
                                     {"table", sequence.table},
                                     {"column", sequence.column},
                                     {"next_value", sequence.nextValue},
                                     {"column_reached", sequence.columnEnd},
                                     {"repair", sequence.repair}});
    return QJsonDocument(QJsonObject{{"differs", comparison.differs()},
                                     {"tables", tables},
                                     {"sequences", sequences},
                                     {"not_checked", notChecked}})
        .toJson();
}

} // namespace Tusk
