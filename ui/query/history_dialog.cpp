#include "ui/query/history_dialog.h"

#include "core/server/worker.h"
#include "core/settings/preferences.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form_parts.h"
#include "ui/widgets/state_stack.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

namespace Tusk {

HistoryDialog::HistoryDialog(Worker &files, QWidget *parent)
    : QDialog(parent), m_search(namedEdit("historySearch", tr("Search"))), m_list(new QListWidget),
      m_preview(readOnlyText("historyPreview", tr("The whole SQL"), {}))
{
    setWindowTitle(tr("History"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_search->setAccessibleName(tr("Search the history"));
    m_list->setAccessibleName(tr("Earlier queries"));
    m_list->setFont(Theme::monospace());
    m_list->setUniformItemSizes(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto *content = new QWidget;
    QVBoxLayout *panes = flushColumn(content);
    panes->setSpacing(Space::Small);
    panes->addWidget(m_list, 3);
    panes->addWidget(m_preview, 2);

    QPushButton *clear = dialogButton(tr("Clear history"));
    QPushButton *close = dialogButton(tr("Close"));
    QPushButton *open = dialogButton(tr("Open"), "primary");
    open->setDefault(true);
    auto *buttons = new QHBoxLayout;
    buttons->addWidget(clear);
    buttons->addStretch();
    buttons->addWidget(close);
    buttons->addWidget(open);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    column->addWidget(m_search);
    column->addWidget(m_states = new StateStack(content), 1);
    column->addLayout(buttons);
    resize(820, 520);

    const auto show = [this](const Result<QList<HistoryEntry>> &entries) { showEntries(entries); };
    connect(m_search, &QLineEdit::textChanged, this, &HistoryDialog::search);
    connect(m_list, &QListWidget::itemDoubleClicked, this, &HistoryDialog::choose);
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        const HistoryEntry entry = m_entries.value(row);
        m_preview->setPlainText(row < 0 ? QString() : "-- " + entry.server + '\n' + entry.sql);
    });
    connect(open, &QPushButton::clicked, this, &HistoryDialog::choose);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(clear, &QPushButton::clicked, this, [this, &files, clear, show] {
        if (clear->text() == tr("Clear history"))
            return clear->setText(tr("Clear all of it for good"));
        whenDone(files.run([] { return QueryHistory().clear().and_then([] { return QueryHistory().read(); }); }), this,
                 show);
    });
    m_states->showLoading(tr("Reading the history…"));
    whenDone(files.run([] { return QueryHistory().read(); }), this, show);
}

void HistoryDialog::showEntries(const Result<QList<HistoryEntry>> &entries)
{
    if (!entries)
        return m_states->showError(tr("Cannot read the history"), entries.error());
    m_entries = *entries;
    m_list->clear();
    for (const HistoryEntry &entry : *entries) {
        const QDateTime time = Preferences::current().display(Timestamp::fromDateTime(entry.time));
        auto *item = new QListWidgetItem(time.toString("yyyy-MM-dd HH:mm  ") + entry.sql.left(300).simplified());
        item->setSizeHint({0, Theme::rowHeight()});
        m_list->addItem(item);
    }
    search();
}

void HistoryDialog::search()
{
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    int first = -1;
    for (int row = int(m_entries.size()) - 1; row >= 0; --row) {
        const bool matches = std::ranges::all_of(words, [&entry = m_entries.at(row)](const QString &word) {
            return entry.sql.contains(word, Qt::CaseInsensitive) || entry.server.contains(word, Qt::CaseInsensitive);
        });
        m_list->setRowHidden(row, !matches);
        first = matches ? row : first;
    }
    m_list->setCurrentRow(first);
    if (first >= 0)
        m_states->showContent();
    else
        m_states->showEmpty("clock", m_entries.isEmpty() ? tr("Nothing has been run yet") : tr("Nothing matches"));
}

void HistoryDialog::choose()
{
    if (m_list->currentRow() < 0)
        return;
    Q_EMIT chosen(m_entries[m_list->currentRow()].sql);
    accept();
}

void HistoryDialog::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Down && m_search->hasFocus())
        m_list->setFocus();
    else
        QDialog::keyPressEvent(event);
}

} // namespace Tusk
