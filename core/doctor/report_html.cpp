#include "core/doctor/report.h"
#include "core/sql/mask.h"

#include <QRegularExpression>

namespace Tusk::Doctor {
namespace {

constexpr auto Page = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%1</title><style>
:root { color-scheme: light dark; --line: #8885; --wash: #8881; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em; }
section { border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 6px; margin: 1em 0; padding: 0 1em; }
h3 { margin: .2em 0; } h4 { margin: 1em 0 .3em; } .symptom { margin-left: 2em; } .muted { opacity: .7; }
.error, .broken { --tone: #d33; } .warning, .limited { --tone: #c80; } .info, .unknown { --tone: #47c; } .ok { --tone: #294; }
.tone { color: var(--tone); font-weight: 600; } .culprit { background: #d332; }
pre { background: var(--wash); border-radius: 4px; padding: .7em; white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; margin: .7em 0; }
td, th { border-bottom: 1px solid var(--line); padding: .2em 1em .2em .3em; text-align: left; vertical-align: top; }
</style></head><body>
%2
</body></html>
)";

QString element(const QString &tag, const QString &html, const QString &look = {})
{
    return QString("<%1%2>%3</%1>\n").arg(tag, look.isEmpty() ? QString() : " class=\"" + look + '"', html);
}

QString textElement(const QString &tag, const QString &text, const QString &look = {})
{
    return text.isEmpty() && tag != "td" ? QString() : element(tag, maskConnectionSecrets(text).toHtmlEscaped(), look);
}

QString listOf(const QStringList &items)
{
    QString html;
    for (const QString &item : items)
        html += textElement("li", item);
    return items.isEmpty() ? QString() : element("ul", html);
}

bool isSecretColumn(const QString &name)
{
    static const QRegularExpression secret("pass(word|wd|phrase)|secret|token|api_?key|private_?key|credential",
                                           QRegularExpression::CaseInsensitiveOption);
    return name.contains(secret);
}

QString rowsHtml(const RowPair &pair)
{
    constexpr qsizetype LongestCell = 500;
    const auto cells = [&](const QString &tag, const QString &column, const QString &incoming,
                           const QString &existing) {
        return textElement(tag, column) +
               (pair.incoming.isEmpty() ? QString() : textElement(tag, incoming.left(LongestCell))) +
               (pair.existing.isEmpty() ? QString() : textElement(tag, existing.left(LongestCell)));
    };
    QString html = element("tr", cells("th", tr("Column"), tr("Publisher's row"), tr("Subscriber's row")));
    for (const RowPairLine &line : linesOf(pair))
        html += element("tr", cells("td", line.column, cellText(line.incoming), cellText(line.existing)),
                        line.isCulprit ? "culprit" : "");
    return element("table", html);
}

QString fixHtml(const Fix &fix, bool isFirst)
{
    const auto sql = [](const QString &script) { return textElement("pre", maskSecrets(script)); };
    return textElement("h4", (isFirst ? tr("Fix: %1") : tr("Or: %1")).arg(fix.title)) + sql(fix.script()) +
           textElement("p", fix.loses.isEmpty() ? QString() : tr("Loses: %1").arg(fix.loses)) +
           (fix.discarded.isEmpty() ? QString()
                                    : element("details", textElement("summary", tr("The discarded changes, as SQL")) +
                                                             sql(fix.discarded.join('\n')))) +
           textElement("p", fix.note, "muted");
}

/// Takes out the values of columns that are named like secrets, wherever the finding repeats them.
Finding withoutSecretValues(Finding finding)
{
    static const QRegularExpression assignment(R"((\w+) = [^,;)]*)");
    static const QRegularExpression literal("'(?:[^']|'')*+'");
    static const QString hidden = "********";
    if (!finding.rows)
        return finding;
    QStringList secrets;
    for (int index = 0; index < finding.rows->columns.size(); ++index) {
        for (SqlValues *values : {&finding.rows->incoming, &finding.rows->existing}) {
            if (values->value(index) && isSecretColumn(finding.rows->columns[index]))
                secrets.append(std::exchange((*values)[index], hidden).value_or(""));
        }
    }
    const auto maskWords = [&](QString &text) {
        for (const QString &secret : secrets)
            text.replace('"' + secret + '"', hidden);
        const QString whole = text;
        for (const QRegularExpressionMatch &match : assignment.globalMatch(whole)) {
            if (isSecretColumn(match.captured(1)))
                text.replace(match.captured(), match.captured(1) + " = " + hidden);
        }
    };
    const auto maskSql = [](QString &sql) {
        if (isSecretColumn(sql))
            sql.replace(literal, '\'' + hidden + '\'');
    };
    maskWords(finding.summary);
    std::ranges::for_each(finding.evidence, maskWords);
    for (Fix &fix : finding.fixes) {
        maskWords(fix.loses);
        std::ranges::for_each(fix.discarded, maskSql);
        std::ranges::for_each(fix.steps, maskSql, &Step::sql);
    }
    return finding;
}

QString findingHtml(const Finding &finding)
{
    QString html = element("p", textElement("span", standingOf(finding), "tone") +
                                    textElement("span", finding.id + " · " + finding.object, "muted")) +
                   textElement("h3", finding.summary) + listOf(finding.evidence) +
                   (finding.rows ? rowsHtml(*finding.rows) : QString());
    for (int index = 0; index < finding.fixes.size(); ++index)
        html += fixHtml(finding.fixes[index], index == 0);
    return element("section", html, severityName(finding.severity) + (finding.causedBy.isEmpty() ? "" : " symptom"));
}

} // namespace

QByteArray reportHtml(const Diagnosis &diagnosis)
{
    const QString title = tr("Tuskscope diagnosis of %1").arg(diagnosis.publisher);
    QString body =
        textElement("h1", title) +
        textElement("p", diagnosis.subscriber.isEmpty() ? QString() : tr("Subscriber: %1").arg(diagnosis.subscriber),
                    "muted") +
        textElement("p", diagnosis.time.toString(), "muted") + textElement("h2", diagnosis.verdict());
    for (const Finding &finding : diagnosis.findings)
        body += findingHtml(withoutSecretValues(finding));
    QString chain;
    for (const ChainLink &link : diagnosis.chain)
        chain += element("tr",
                         textElement("td", link.stateName(), "tone") + textElement("th", link.name) +
                             textElement("td", link.detail),
                         link.stateName());
    if (!chain.isEmpty())
        body += textElement("h2", tr("The way of %1").arg(diagnosis.table)) + element("table", chain);
    QStringList reasons;
    std::ranges::transform(diagnosis.notChecked, std::back_inserter(reasons), &NotChecked::reason);
    if (!reasons.isEmpty())
        body += textElement("h2", tr("Not checked")) + listOf(reasons);
    return QString(Page).arg(title.toHtmlEscaped(), body).toUtf8();
}

} // namespace Tusk::Doctor
