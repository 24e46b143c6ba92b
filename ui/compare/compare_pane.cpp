#include "ui/compare/compare_pane.h"

#include "core/compare/comparison_report.h"
#include "core/doctor/report.h"
#include "core/text/units.h"
#include "ui/compare/text_table.h"
#include "ui/widgets/background.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>

namespace Tusk {
namespace {

constexpr int ProgressSteps = 1000;

TextTable::Cell tableCell(const Comparison &comparison, int row, int column)
{
    if (row == comparison.tables.size()) {
        const QString behind =
            formatCount(comparison.sequences.lagging.size(), tr("sequence is behind"), tr("sequences are behind"));
        return column == 0   ? TextTable::Cell{tr("Sequences")}
               : column == 3 ? TextTable::Cell{.text = behind, .tone = Tone::Warning, .icon = "warning"}
                             : TextTable::Cell();
    }
    const TableComparison &table = comparison.tables[row];
    const bool isChecked = table.notChecked.isEmpty();
    if (column == 0)
        return {table.table};
    if (column < 3)
        return {isChecked && table.rows.isComplete
                    ? formatCount(column == 1 ? table.rows.publisherRows : table.rows.subscriberRows)
                    : "–"};
    if (table.differs())
        return {.text = table.summary(), .tone = Tone::Danger, .icon = "error"};
    return {
        .text = table.summary(), .tone = isChecked ? Tone::Good : Tone::Warning, .icon = isChecked ? "ok" : "warning"};
}

/// What there is to say of a table, or of the sequences, besides rows: each with its kind.
QList<std::pair<QString, QString>> remarksOn(const Comparison &comparison, int row)
{
    QList<std::pair<QString, QString>> remarks;
    if (row == comparison.tables.size()) {
        for (const LaggingSequence &sequence : comparison.sequences.lagging)
            remarks.append({tr("sequence"), describeSequence(sequence)});
        return remarks;
    }
    const TableComparison &table = comparison.tables[row];
    for (const StructureDifference &difference : table.structure)
        remarks.append({tr("structure"), difference.summary});
    if (!table.notChecked.isEmpty())
        remarks.append({tr("not compared"), table.notChecked});
    if (!table.filter.isEmpty())
        remarks.append({tr("row filter"), table.filter});
    for (const QString &note : table.notes)
        remarks.append({tr("note"), note});
    return remarks;
}

} // namespace

ComparePane::ComparePane(ConnectionConfig publisher)
    : m_publisher(std::move(publisher)), m_banner(new Banner), m_progress(new QProgressBar),
      m_verdict(plainLabel({}, "heading")), m_tables(new TextTable("comparedTables", tr("Tables"))),
      m_differences(new TextTable("differences", tr("Differences"))),
      m_rows(new TextTable("differingRow", tr("The row on both sides"))), m_repair(new QPlainTextEdit),
      m_states(new StateStack(makeResults()))
{
    m_states->setObjectName("compareStates");
    m_progress->setRange(0, ProgressSteps);
    m_progress->setTextVisible(false);
    m_progress->setAccessibleName(tr("Progress of the comparison"));
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(m_banner);
    column->addWidget(m_progress);
    column->addWidget(m_states, 1);

    m_tables->onCurrentRow([this](int row) { showTable(row); });
    m_differences->onCurrentRow([this](int row) {
        const int table = m_tables->currentIndex().row();
        const RowComparison rows = m_comparison.tables.value(table).rows;
        const qsizetype index = row < 0 ? -1 : row - remarksOn(m_comparison, table).size();
        const bool isRow = index >= 0 && index < rows.differences.size();
        m_rows->showRows(isRow ? Doctor::pairOf(rows, rows.differences[index]) : Doctor::RowPair());
        m_rows->setVisible(isRow);
    });
    showIdle();
}

QWidget *ComparePane::makeResults()
{
    m_repair->setObjectName("repairSql");
    m_repair->setAccessibleName(tr("Repair SQL"));
    m_repair->setReadOnly(true);
    m_repair->setTabChangesFocus(true);
    m_repair->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_repair->setFont(Theme::monospace());
    m_repair->setPlaceholderText(tr("There is nothing to repair."));
    m_verdict->setWordWrap(true);

    auto *strip = new ToolStrip;
    auto *again = new QPushButton(tr("Compare again"));
    auto *save = new QPushButton(tr("Save repair SQL…"));
    m_saveRepair = save;
    strip->row()->addWidget(m_verdict, 1);
    strip->row()->addWidget(save);
    strip->row()->addWidget(again);
    connect(again, &QPushButton::clicked, this, &ComparePane::start);
    connect(save, &QPushButton::clicked, this, [this] {
        saveTextAs(m_banner, tr("Save the repair SQL"), tr("SQL files (*.sql)"),
                   [comparison = m_comparison] { return repairScript(comparison); });
    });

    auto *detail = new QSplitter;
    detail->addWidget(m_differences);
    detail->addWidget(m_rows);
    detail->setSizes({550, 450});
    auto *tabs = new QTabWidget;
    tabs->addTab(detail, tr("Differences"));
    tabs->addTab(m_repair, tr("Repair SQL"));
    auto *splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_tables);
    splitter->addWidget(tabs);
    splitter->setSizes({300, 500});

    auto *results = new QWidget;
    QVBoxLayout *column = flushColumn(results);
    column->addWidget(strip);
    column->addWidget(splitter, 1);
    return results;
}

void ComparePane::setSubscriber(const std::optional<ConnectionConfig> &subscriber)
{
    m_subscriber = subscriber;
    showIdle();
}

void ComparePane::showIdle()
{
    m_run.cancel();
    m_progress->hide();
    m_states->showEmpty("subscriptions", tr("Compare both sides"),
                        tr("Finds the columns, keys, sequences and rows in which a subscriber differs from this "
                           "server. It reads each table once on both, and fetches only the rows that differ."));
    if (m_subscriber)
        m_states->addButton(tr("Start comparing"), [this] { start(); });
    else
        m_states->addButton(tr("Choose a subscriber…"), [this] { Q_EMIT subscriberWanted(); });
}

void ComparePane::start()
{
    showIdle();
    if (!m_subscriber)
        return;
    m_run = m_worker.token().child();
    m_banner->hide();
    m_progress->setValue(0);
    m_progress->show();
    m_states->showLoading(tr("Comparing…"), tr("Reading the catalogs"));
    m_states->addButton(tr("Stop comparing"), [this] { showIdle(); });

    const auto report = relayTo(this, [this, run = m_run](const QString &table, double fraction) {
        if (run.isCancelled())
            return;
        m_progress->setValue(int(fraction * ProgressSteps));
        m_states->setText(tr("%1% done, at %2").arg(QString::number(int(fraction * 100)), table));
    });
    const CompareOptions options{.tables = m_table.isEmpty() ? QStringList() : QStringList{m_table},
                                 .progress = report};
    const auto task = [ours = m_publisher, theirs = *m_subscriber, options,
                       context = Context{m_run}]() -> Result<Comparison> {
        TUSK_TRY(publisher, Connection::open(ours, context));
        TUSK_TRY(subscriber, Connection::open(theirs, context));
        return compare(*publisher, *subscriber, options, context);
    };
    whenDone(m_worker.run(task), this, [this, run = m_run](const Result<Comparison> &comparison) {
        if (run.isCancelled())
            return;
        m_progress->hide();
        if (comparison)
            return showComparison(*comparison);
        m_states->showError(tr("The comparison failed"), comparison.error());
        m_states->addButton(tr("Try again"), [this] { start(); });
    });
}

void ComparePane::showComparison(const Comparison &comparison)
{
    constexpr qsizetype LongestScriptShown = 200'000;
    m_comparison = comparison;
    std::stable_partition(m_comparison.tables.begin(), m_comparison.tables.end(),
                          std::mem_fn(&TableComparison::differs));
    m_verdict->setText(comparisonVerdict(comparison));
    const QString script = repairScript(comparison);
    // The shortened script stops before its COMMIT, so that it changes nothing if it is run.
    m_repair->setPlainText(script.size() <= LongestScriptShown
                               ? script
                               : script.left(script.lastIndexOf(";\n", LongestScriptShown)) + ";\n-- " +
                                     tr("Save the script to get the rest."));
    m_saveRepair->setEnabled(!script.isEmpty());
    m_states->showContent();
    m_tables->setCells({tr("Table"), tr("Publisher's rows"), tr("Subscriber's rows"), tr("Result")},
                       comparison.tables.size() + (comparison.sequences.lagging.isEmpty() ? 0 : 1),
                       [shown = m_comparison](int row, int column) { return tableCell(shown, row, column); });
    m_tables->selectRow(0);
}

void ComparePane::showTable(int row)
{
    if (row < 0)
        return;
    QList<std::pair<QString, QString>> remarks = remarksOn(m_comparison, row);
    const RowComparison rows = m_comparison.tables.value(row).rows;
    const qsizetype firstRow = remarks.size();
    if (remarks.isEmpty() && rows.differences.isEmpty())
        remarks.append({tr("same"), tr("The structure and every row agree.")});
    m_rows->hide();
    m_differences->setCells({tr("Kind"), tr("Difference")}, remarks.size() + rows.differences.size(),
                            [remarks, rows](int line, int column) -> TextTable::Cell {
                                if (line < remarks.size())
                                    return {column == 0 ? remarks[line].first : remarks[line].second,
                                            column == 0 ? Tone::Muted : Tone::Text};
                                const RowDifference &difference = rows.differences[line - remarks.size()];
                                if (column == 0)
                                    return {difference.isConfirmed ? difference.kind()
                                                                   : tr("%1, unconfirmed").arg(difference.kind())};
                                return {describeDifference(rows, difference)};
                            });
    if (!rows.differences.isEmpty())
        m_differences->selectRow(firstRow);
}

} // namespace Tusk
