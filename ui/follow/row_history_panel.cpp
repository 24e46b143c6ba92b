#include "ui/follow/row_history_panel.h"

#include "core/event/event_text.h"
#include "core/settings/preferences.h"
#include "core/text/units.h"
#include "protocol/base/text.h"
#include "ui/events/event_columns.h"
#include "ui/events/job_strip.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QHeaderView>
#include <QScopedValueRollback>

namespace Tusk {

class RowHistoryModel : public QAbstractTableModel
{
public:
    enum Section { Time, Position, Kind, Differences, SectionCount };

    using QAbstractTableModel::QAbstractTableModel;

    const QList<RowChange> &changes() const { return m_changes; }
    void setChanges(QList<RowChange> changes)
    {
        beginResetModel();
        m_changes = std::move(changes);
        endResetModel();
    }

    int rowCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : int(m_changes.size()); }
    int columnCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : SectionCount; }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const QStringList titles = {Tusk::tr("Time"), Tusk::tr("LSN"), Tusk::tr("Kind"), Tusk::tr("Differences")};
        return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const RowChange &change = m_changes.at(index.row());
        const bool stands = change.fate == Capture::Fate::Stands;
        if (role == Qt::ForegroundRole)
            return Theme::color(!stands || index.column() < Kind ? Tone::Muted
                                : index.column() == Kind         ? kindTone(change.kind)
                                                                 : Tone::Text);
        if (role == Qt::FontRole)
            return Theme::monospace();
        if (role == Qt::ToolTipRole && index.column() == Differences)
            return plainTooltip(describeChange(change).replace("; ", "\n"));
        if (role != Qt::DisplayRole)
            return {};
        switch (index.column()) {
        case Time:
            return change.time ? Preferences::current().display(change.time).toString("HH:mm:ss.zzz") : QString();
        case Position: return change.lsn ? change.lsn.toString() : QString();
        case Kind: return kindSign(change.kind) + ' ' + toQString(kindLabel(change.kind));
        default:
            return stands ? describeChange(change)
                          : QString("[%1] %2").arg(describeFate(change.fate), describeChange(change));
        }
    }

private:
    QList<RowChange> m_changes;
};

RowHistoryPanel::RowHistoryPanel()
    : m_model(new RowHistoryModel(this)), m_table(new QTableView), m_title(plainLabel()),
      m_note(plainLabel({}, "muted")), m_job(new JobStrip)
{
    m_table->setObjectName("rowHistory");
    m_table->setModel(m_model);
    styleTable(m_table, tr("Changes to the row"));
    m_table->horizontalHeader()->setResizeContentsPrecision(30);
    m_title->setObjectName("rowHistoryTitle");
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_note->setWordWrap(true);
    m_note->setContentsMargins(Space::Small, Space::Tiny, Space::Small, Space::Tiny);

    auto *strip = new ToolStrip;
    strip->row()->setContentsMargins(Space::Small, 0, Space::Small, 0);
    strip->row()->addWidget(m_title, 1);
    strip->addButton(
        addAction(themedIcon("refresh"), tr("Look for newer changes"), this, [this] { follow(m_capture, m_event); }),
        Qt::ToolButtonIconOnly);
    QAction *exportHistory =
        addAction(themedIcon("export"), tr("Export this row's history…"), this, &RowHistoryPanel::exportRequested);
    exportHistory->setObjectName("exportRowHistory");
    strip->addButton(exportHistory, Qt::ToolButtonIconOnly);
    auto *content = new QWidget;
    QVBoxLayout *inner = flushColumn(content);
    inner->addWidget(strip);
    inner->addWidget(m_table);
    inner->addWidget(m_note);
    m_states = new StateStack(content);
    m_states->setObjectName("rowHistoryStates");
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(m_job);
    column->addWidget(m_states);

    connect(m_job, &JobStrip::cancelled, this, &RowHistoryPanel::clear);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex &current) {
                if (current.isValid() && !m_isFilling)
                    Q_EMIT eventPicked(m_model->changes().at(current.row()).number);
            });
    clear();
}

void RowHistoryPanel::clear()
{
    m_job->cancel();
    m_model->setChanges({});
    m_capture.reset();
    m_states->showEmpty("search", tr("No row is followed"), tr("Right-click a change, and choose Follow this row."));
}

QList<qint64> RowHistoryPanel::events() const
{
    QList<qint64> numbers;
    for (const RowChange &change : m_model->changes())
        numbers.append(change.number);
    return numbers;
}

void RowHistoryPanel::follow(const CapturePtr &capture, qint64 event)
{
    m_capture = capture;
    m_event = event;
    m_states->showLoading(tr("Following the row"));
    m_job->run(
        tr("Searching"),
        [capture, event](const Context &context, const Progress &progress) {
            return RowHistory::read(capture, event, context, progress);
        },
        [this, event](const Result<RowHistory> &history) {
            history ? showHistory(*history, event)
                    : m_states->showError(tr("This row cannot be followed"), history.error());
        });
}

void RowHistoryPanel::showHistory(const RowHistory &history, qint64 event)
{
    const QScopedValueRollback filling(m_isFilling, true);
    m_model->setChanges(history.changes);
    const qsizetype changes =
        std::ranges::count_if(history.changes, [](const RowChange &each) { return each.kind != EventKind::Gap; });
    m_title->setText(history.title + " · " + formatCount(changes, tr("change"), tr("changes")));
    m_note->setText((history.isShortened ? tr("Only the nearest changes are listed.") + ' ' : QString()) +
                    tr("* is taken from the change before; ? was not sent."));
    for (int section = 0; section < RowHistoryModel::Differences; ++section) {
        m_table->resizeColumnToContents(section);
        m_table->setColumnWidth(section, m_table->columnWidth(section) + Space::Small);
    }
    m_states->showContent();
    m_table->selectRow(int(std::ranges::find(history.changes, event, &RowChange::number) - history.changes.begin()));
}

} // namespace Tusk
