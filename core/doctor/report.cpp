#include "core/doctor/report.h"

#include "core/compare/comparison_report.h"
#include "core/text/escaping.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace Tusk::Doctor {
namespace {

QString indented(QString text, int width)
{
    const QString margin(width, ' ');
    return margin + text.replace('\n', '\n' + margin);
}

QStringList fixLines(const Fix &fix, bool isFirst)
{
    constexpr qsizetype MostDiscardedShown = 20;
    QStringList lines{indented((isFirst ? tr("Fix: %1") : tr("Or: %1")).arg(fix.title), 2)};
    for (const Step &step : fix.steps) // A line break may be inside a value, so only the first line is indented.
        lines.append("    " + step.annotated());
    if (!fix.loses.isEmpty())
        lines.append(indented(tr("Loses: %1").arg(fix.loses), 4));
    for (const QString &change : fix.discarded.mid(0, MostDiscardedShown))
        lines.append(indented("-- " + change.simplified(), 6));
    if (fix.discarded.size() > MostDiscardedShown)
        lines.append(indented(tr("The JSON and HTML reports list them all."), 6));
    if (!fix.note.isEmpty())
        lines.append(indented(fix.note, 4));
    return lines;
}

QJsonObject fixJson(const Fix &fix)
{
    QJsonArray steps;
    for (const Step &step : fix.steps) {
        QJsonObject json{{"server", sideName(step.side)}, {"sql", step.sql}};
        if (!step.database.isEmpty())
            json.insert("database", step.database);
        steps.append(json);
    }
    QJsonObject json{{"title", fix.title}, {"steps", steps}, {"loses", fix.loses.isEmpty() ? QJsonValue() : fix.loses}};
    if (!fix.note.isEmpty())
        json.insert("note", fix.note);
    if (!fix.discarded.isEmpty())
        json.insert("discarded", QJsonArray::fromStringList(fix.discarded));
    return json;
}

QJsonObject findingJson(const Finding &finding)
{
    QJsonArray first;
    for (const Step &step : finding.fixes.value(0).steps)
        first.append(step.annotated());
    QJsonArray fixes;
    for (const Fix &fix : finding.fixes)
        fixes.append(fixJson(fix));
    QJsonObject json{{"id", finding.id},
                     {"severity", severityName(finding.severity)},
                     {"object", finding.object},
                     {"summary", finding.summary},
                     {"confirmed", finding.isConfirmed},
                     {"evidence", QJsonArray::fromStringList(finding.evidence)},
                     {"fix", first},
                     {"fixes", fixes}};
    const std::pair<const char *, QString> optional[] = {{"caused_by", finding.causedBy},
                                                         {"slot", finding.slot},
                                                         {"lsn", finding.lsn ? finding.lsn.toString() : QString()}};
    for (const auto &[key, value] : optional) {
        if (!value.isEmpty())
            json.insert(key, value);
    }
    if (finding.rows && !finding.rows->incoming.isEmpty()) {
        QJsonObject incoming = rowJson(finding.rows->columns, finding.rows->incoming);
        for (const QString &column : finding.rows->unsent)
            incoming.remove(column);
        json.insert("incoming_row", incoming);
    }
    if (finding.rows && !finding.rows->existing.isEmpty())
        json.insert("existing_row", rowJson(finding.rows->columns, finding.rows->existing));
    return json;
}

QString rowLine(const QString &title, const QList<RowPairLine> &lines, std::optional<SqlValue> RowPairLine::*side)
{
    QStringList columns;
    SqlValues values;
    for (const RowPairLine &line : lines) {
        if (line.*side) {
            columns.append(line.column);
            values.append(*(line.*side));
        }
    }
    return columns.isEmpty() ? QString() : indented(title + ' ' + describeValues(columns, values), 2);
}

} // namespace

RowPair pairOf(const RowComparison &rows, const RowDifference &difference)
{
    RowPair pair{.columns = rows.columns, .incoming = difference.publisher, .existing = difference.subscriber};
    for (int index = 0; index < std::min(pair.incoming.size(), pair.existing.size()); ++index) {
        if (pair.incoming[index] != pair.existing[index])
            pair.culprits.append(pair.columns[index]);
    }
    return pair;
}

QList<RowPairLine> linesOf(const RowPair &pair)
{
    QList<RowPairLine> lines;
    for (int index = 0; index < pair.columns.size(); ++index) {
        RowPairLine &line = lines.emplace_back(
            RowPairLine{.column = pair.columns[index], .isCulprit = pair.culprits.contains(pair.columns[index])});
        if (!pair.incoming.isEmpty() && !pair.unsent.contains(line.column))
            line.incoming.emplace(pair.incoming[index]);
        if (!pair.existing.isEmpty())
            line.existing.emplace(pair.existing[index]);
    }
    return lines;
}

QString cellText(const std::optional<SqlValue> &value)
{
    return value ? value->value_or("NULL") : tr("(not sent)");
}

QString standingOf(const Finding &finding)
{
    const QString severity = severityName(finding.severity);
    return !finding.causedBy.isEmpty() ? tr("%1, a symptom of %2").arg(severity, finding.causedBy)
           : finding.isConfirmed       ? severity
                                       : tr("%1, unconfirmed").arg(severity);
}

QString findingText(const Finding &finding)
{
    QStringList lines{QString("[%1] %2: %3").arg(standingOf(finding), finding.id, finding.object),
                      indented(finding.summary, 2)};
    for (const QString &evidence : finding.evidence)
        lines.append(indented("- " + evidence, 2));
    const QList<RowPairLine> rows = linesOf(finding.rows.value_or(RowPair()));
    lines << rowLine(tr("Publisher's row: "), rows, &RowPairLine::incoming)
          << rowLine(tr("Subscriber's row:"), rows, &RowPairLine::existing);
    for (int index = 0; index < finding.fixes.size(); ++index)
        lines += fixLines(finding.fixes[index], index == 0);
    lines.removeAll(QString());
    return printableLines(lines.join('\n'));
}

QString reportText(const Diagnosis &diagnosis)
{
    QStringList sections;
    std::ranges::transform(diagnosis.findings, std::back_inserter(sections), findingText);
    QStringList chain{tr("The way of %1:").arg(diagnosis.table)};
    for (const ChainLink &link : diagnosis.chain)
        chain.append("  " + link.stateName().leftJustified(9) + link.name.leftJustified(24) + link.detail);
    QStringList skipped{tr("Not checked:")};
    for (const NotChecked &each : diagnosis.notChecked)
        skipped.append(indented("- " + each.reason, 2));
    for (const QStringList &section : {chain, skipped}) {
        if (section.size() > 1)
            sections.append(printableLines(section.join('\n')));
    }
    return (sections << diagnosis.verdict()).join("\n\n") + '\n';
}

QByteArray reportJson(const Diagnosis &diagnosis)
{
    QJsonArray findings;
    for (const Finding &finding : diagnosis.findings)
        findings.append(findingJson(finding));
    QJsonArray notChecked;
    for (const NotChecked &each : diagnosis.notChecked)
        notChecked.append(QJsonObject{{"id", each.id}, {"reason", each.reason}});
    QJsonArray chain;
    for (const ChainLink &link : diagnosis.chain)
        chain.append(QJsonObject{{"link", link.name}, {"state", link.stateName()}, {"detail", link.detail}});
    QJsonObject json{{"findings", findings}, {"not_checked", notChecked}};
    if (!chain.isEmpty())
        json.insert("chain", chain);
    return QJsonDocument(json).toJson();
}

} // namespace Tusk::Doctor
