#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/table_output.h"
#include "app/options/output_options.h"
#include "core/capture/capture_writer.h"
#include "core/export/capture_export.h"
#include "core/filter/vocabulary.h"
#include "core/text/units.h"
#include "core/totals/totals_counter.h"
#include "protocol/base/text.h"

#include <QJsonDocument>

namespace Tusk {
namespace {

Status printTotalsAsJson(const Totals &totals)
{
    const auto print = [](const QJsonObject &line) {
        return writeOutput(viewOf(QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n'));
    };
    TUSK_CHECK(print(
        {{"section", "capture"}, {"events", totals.events}, {"changes", totals.changes}, {"bytes", totals.bytes}}));
    for (const Totals::Section &section : totals.sections) {
        for (const Totals::Line &line : section.lines) {
            QJsonObject object{{"section", section.name}, {"filter", line.filter}};
            for (qsizetype index = 0; index < line.figures.size(); ++index) {
                const auto &[text, amount, time] = line.figures[index];
                object.insert(section.columns[index].toLower().remove(',').replace(' ', '_'),
                              amount ? QJsonValue(*amount) : QJsonValue(text));
            }
            TUSK_CHECK(print(object));
        }
    }
    return {};
}

Status printTotalsAsText(const Totals &totals)
{
    TUSK_CHECK(writeOutput(viewOf((describeTotals(totals) + ".\n").toUtf8())));
    for (const Totals::Section &section : totals.sections) {
        if (section.lines.isEmpty())
            continue;
        QList<TableColumn> columns = TableColumn::fromNames(section.columns);
        QList<TextRow> rows;
        for (const Totals::Line &line : section.lines) {
            TextRow &row = rows.emplace_back();
            for (const Totals::Figure &figure : line.figures) {
                columns[row.size()].isNumeric = figure.amount.has_value();
                row.append(figure.text);
            }
        }
        TUSK_CHECK(writeOutput(viewOf(('\n' + section.title + ". " + section.note + '\n').toUtf8())));
        TUSK_CHECK(TableWriter(TableFormat::Aligned, writeOutput).write(columns, rows));
    }
    return {};
}

class ReadCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        arguments.option("FILE", m_path, tr("A capture, finished or still being written")).required();
        m_output.declare(arguments);
        const auto stats =
            arguments.flag("--stats", m_printsTotals, tr("Print totals instead of events, as text or jsonl"));
        arguments
            .option("--write", m_copyPath, tr("Save the events that match in a new capture, instead of printing them"))
            .valueName("FILE.tusk")
            .excludes(stats);
    }

    Result<ExitStatus> run(const Context &context) override
    {
        if (m_printsTotals && m_output.format != "text" && m_output.format != "jsonl")
            return wrongUsage(tr("--stats prints text or jsonl."));
        TUSK_TRY(capture, Capture::open(m_path));
        for (const QString &caveat : capture->caveats())
            say(caveat);
        if (capture->isGrowingElsewhere())
            say(tr("The capture is still being written. This is what it holds so far."));

        if (m_printsTotals) {
            TUSK_TRY(totals, countTotals(capture, m_output.filter.matcher(), context));
            TUSK_CHECK(m_output.format == "jsonl" ? printTotalsAsJson(totals) : printTotalsAsText(totals));
            return ExitStatus::Done;
        }
        const ExportJob job{
            capture, {m_output.filter.isEmpty() ? nullptr : m_output.matcher(), {}, m_output.filter.text()}, context};
        TUSK_TRY(outcome, m_copyPath.isEmpty()
                              ? job.print(m_output.makeFormat(), TableOutput::destination(), m_output.count)
                              : save(job));
        for (const QString &note : outcome.notes)
            say(note);
        if (outcome.events == 0 && !m_output.filter.isEmpty())
            explainNoMatch(capture);
        return ExitStatus::Done;
    }

private:
    Result<ExportOutcome> save(const ExportJob &job) const
    {
        TUSK_CHECK(refuseIfExists(m_copyPath));
        TUSK_TRY(outcome, job.save(m_copyPath));
        say(tr("Saved %1 in %2.").arg(formatCount(outcome.events, tr("event"), tr("events")), m_copyPath));
        return outcome;
    }

    void explainNoMatch(const CapturePtr &capture) const
    {
        CaptureReader reader(capture);
        Vocabulary vocabulary;
        vocabulary.learn(reader, QDeadlineTimer(20ms));
        if (const std::optional<FilterMistake> doubt = vocabulary.doubt(m_output.filter))
            say(tr("Nothing matched. At position %1 of the filter: %2")
                    .arg(QString::number(doubt->position + 1), doubt->message));
    }

    QString m_path;
    QString m_copyPath;
    OutputOptions m_output;
    bool m_printsTotals = false;
};

const CommandRegistration<ReadCommand> readRegistration("read", QT_TR_NOOP("Filter, total or export a saved capture"));

} // namespace
} // namespace Tusk
