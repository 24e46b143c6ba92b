#include "ui/filter/search_bar.h"

#include "ui/events/capture_pane.h"
#include "ui/events/job_strip.h"
#include "ui/events/small_controls.h"
#include "ui/filter/filter_bar.h"

#include <QComboBox>

namespace Tusk {

SearchBar::SearchBar(CapturePane *pane)
    : m_pane(pane), m_target(new QComboBox), m_text(new QLineEdit), m_outcome(plainLabel({}, "muted")),
      m_job(new JobStrip)
{
    m_target->setObjectName("searchTarget");
    m_target->setAccessibleName(tr("What to look for"));
    const std::pair<QString, QString> targets[] = {
        {tr("Find"), tr("Any text, or a filter")},
        {tr("Go to LSN"), "0/16B6C50"},
        {tr("Go to XID"), "8812"},
        {tr("Go to time"), tr("2027-01-02 14:05, today 14:05 or 5 min ago")}};
    connect(m_target, &QComboBox::currentIndexChanged, this,
            [this] { m_text->setPlaceholderText(m_target->currentData().toString()); });
    for (const auto &[title, example] : targets)
        m_target->addItem(title, example);
    m_text->setObjectName("searchText");
    m_text->setAccessibleName(tr("Search"));
    m_text->setFont(Theme::monospace());
    m_outcome->setObjectName("searchOutcome");
    m_outcome->setWordWrap(true);

    QAction *previous = addIconAction(pane, "previous", tr("Find previous"), tr("Shift+F3"));
    QAction *next = addIconAction(pane, "next", tr("Find next"), tr("F3"));
    QAction *close = addIconAction(this, "close", tr("Close the search"), tr("Esc"));
    close->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    auto *strip = new ToolStrip;
    strip->row()->setContentsMargins(Space::Medium, Space::Tiny, Space::Medium, Space::Tiny);
    strip->row()->addWidget(m_target);
    strip->row()->addWidget(m_text, 1);
    strip->addButton(previous, Qt::ToolButtonIconOnly);
    strip->addButton(next, Qt::ToolButtonIconOnly);
    strip->row()->addWidget(m_outcome, 1);
    strip->addButton(close, Qt::ToolButtonIconOnly);
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(strip);
    column->addWidget(m_job);
    hide();

    connect(previous, &QAction::triggered, this, [this] { search(true); });
    connect(next, &QAction::triggered, this, [this] { search(false); });
    connect(m_text, &QLineEdit::returnPressed, next, &QAction::trigger);
    connect(m_text, &QLineEdit::textEdited, m_outcome, &QLabel::clear);
    connect(close, &QAction::triggered, this, [this] {
        m_job->cancel();
        hide();
        m_pane->list()->setFocus();
    });
}

void SearchBar::open(EventSearch::Target target)
{
    m_target->setCurrentIndex(int(target));
    show();
    m_text->setFocus();
    m_text->selectAll();
}

void SearchBar::search(bool goesBack)
{
    if (m_text->text().trimmed().isEmpty() || !m_pane->capture()) {
        open(EventSearch::Target(m_target->currentIndex()));
        return;
    }
    show();
    m_outcome->clear();
    const EventSearch wanted{EventSearch::Target(m_target->currentIndex()),
                             m_text->text(),
                             m_pane->filterBar()->filter().text(),
                             m_pane->hidesFraming(),
                             typingZone(),
                             m_pane->list()->currentEvent(),
                             goesBack};
    m_job->run(
        tr("Searching"),
        [wanted, capture = m_pane->capture()](const Context &context, const Progress &progress) {
            return wanted.run(capture, context, progress);
        },
        [this, capture = std::weak_ptr(m_pane->capture())](const Result<qint64> &found) {
            if (!found)
                m_outcome->setText(found.error().message);
            else if (capture.lock() == m_pane->capture())
                m_pane->list()->goToEvent(*found);
        });
}

} // namespace Tusk
