#include "ui/notifications/suggestions_dialog.h"

#include "core/notify/discovery.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QDialogButtonBox>
#include <QPushButton>
#include <QStandardItemModel>

namespace Tusk {

SuggestionsDialog::SuggestionsDialog(ServerLink &server, QWidget *parent)
    : QDialog(parent), m_server(server), m_rows(new QStandardItemModel(this)), m_table(new QTableView),
      m_states(new StateStack(m_table)), m_notes(plainLabel({}, "muted")), m_all(new QPushButton(tr("Listen to all")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Find channels"));
    resize(720, 440);
    m_rows->setHorizontalHeaderLabels({tr("Channel"), tr("Found in")});
    m_table->setObjectName("suggestions");
    m_table->setModel(m_rows);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    styleTable(m_table, tr("Channels that were found"));
    m_table->setColumnWidth(0, 220);
    m_notes->setWordWrap(true);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton *some = buttons->addButton(tr("Listen to selected"), QDialogButtonBox::ActionRole);
    buttons->addButton(m_all, QDialogButtonBox::AcceptRole);
    setLook(m_all, "primary");
    m_all->setEnabled(false);
    some->setEnabled(false);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    column->setSpacing(Space::Medium);
    column->addWidget(
        plainLabel(tr("PostgreSQL keeps no list of channels, so these are the ones that leave a trace."), "muted"));
    column->addWidget(m_states, 1);
    column->addWidget(m_notes);
    column->addWidget(buttons);
    m_all->setDefault(true);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(some, &QPushButton::clicked, this, &SuggestionsDialog::chooseSelected);
    connect(m_table, &QTableView::activated, this, &SuggestionsDialog::chooseSelected);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, some,
            [this, some] { some->setEnabled(m_table->selectionModel()->hasSelection()); });
    connect(m_all, &QPushButton::clicked, this, [this] {
        m_table->selectAll();
        chooseSelected();
    });
    search();
}

void SuggestionsDialog::search()
{
    m_states->showLoading(tr("Searching functions, triggers, rules, sessions and queue tables"));
    whenDone(m_server.pool().run(findChannels), this, [this](const Result<ChannelSuggestions> &found) {
        if (found) {
            showFound(*found);
            return;
        }
        m_states->showError(tr("The search failed"), found.error());
        m_states->addButton(tr("Try again"), [this] { search(); });
    });
}

void SuggestionsDialog::showFound(const ChannelSuggestions &found)
{
    constexpr qsizetype MostNotes = 4;
    for (const auto &[channel, places] : found.places.asKeyValueRange()) {
        auto *where = new QStandardItem(places.join("; "));
        where->setToolTip(plainTooltip(places.mid(0, 30).join('\n')));
        m_rows->appendRow({new QStandardItem(channel), where});
    }
    m_notes->setText(found.notes.mid(0, MostNotes).join('\n') + (found.notes.size() > MostNotes ? "\n…" : ""));
    m_notes->setToolTip(plainTooltip(found.notes.join('\n')));
    m_notes->setVisible(!found.notes.isEmpty());
    m_all->setEnabled(!found.places.isEmpty());
    m_all->setFocus();
    if (found.places.isEmpty())
        m_states->showEmpty("search", tr("No channel was found"),
                            tr("An application that notifies by itself leaves no trace. Type its channel's name."));
    else
        m_states->showContent();
}

void SuggestionsDialog::chooseSelected()
{
    QStringList channels;
    for (const QModelIndex &row : m_table->selectionModel()->selectedRows())
        channels.append(row.data().toString());
    Q_EMIT chosen(channels);
    accept();
}

} // namespace Tusk
