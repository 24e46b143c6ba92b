#include "ui/events/capture_pane.h"

#include "core/follow/row_history.h"
#include "core/text/units.h"
#include "ui/events/bookmark_actions.h"
#include "ui/events/detail_tabs.h"
#include "ui/events/event_menus.h"
#include "ui/events/job_strip.h"
#include "ui/events/row_tab.h"
#include "ui/events/small_controls.h"
#include "ui/files/export_actions.h"
#include "ui/filter/filter_bar.h"
#include "ui/filter/search_bar.h"
#include "ui/follow/row_history_panel.h"
#include "ui/totals/totals_panel.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QSettings>
#include <QSplitter>

namespace Tusk {

CapturePane::CapturePane(const QString &name, QList<EventColumn> columns, QWidget *parent)
    : QWidget(parent), m_name(name), m_list(new EventList(std::move(columns))), m_listStates(new StateStack(m_list)),
      m_detailTabs(new DetailTabs), m_detailStates(new StateStack(m_detailTabs)), m_sidePanels(new QTabWidget),
      m_rows(new QSplitter(Qt::Vertical)), m_panels(new QSplitter), m_detachedPanels(m_panels),
      m_states(new StateStack(m_rows)), m_banner(new Banner), m_filterBar(new FilterBar),
      m_filtering(new ProgressStrip), m_exportJob(new JobStrip), m_exports(new ExportActions(this, m_exportJob)),
      m_totals(new TotalsPanel), m_history(new RowHistoryPanel)
{
    m_states->setObjectName("captureStates");
    m_listStates->setObjectName("listStates");
    m_filtering->setObjectName("filtering");
    m_banner->setObjectName("captureBanner");
    m_sidePanels->setObjectName("sidePanels");
    m_panels->addWidget(m_detailStates);
    m_panels->addWidget(m_sidePanels);
    m_panels->setSizes({600, 480});
    m_rows->addWidget(m_listStates);
    m_rows->setCollapsible(0, false);
    m_panels->restoreState(QSettings().value(name + "/panels").toByteArray());
    m_panels->setHandleWidth(1);

    QVBoxLayout *column = flushColumn(this);
    auto *search = new SearchBar(this);
    for (QWidget *strip : QWidgetList{makeStrip(search), m_filterBar, search, m_banner, m_exportJob, m_filtering})
        column->addWidget(strip);
    column->addWidget(m_states, 1);
    addFilterSwitches();
    addOwnPanels();
    new EventMenus(this);

    connect(m_list, &EventList::currentEventChanged, this, &CapturePane::loadDetail);
    connect(m_list, &EventList::message, this,
            [this](const QString &text) { m_banner->showMessage(Tone::Warning, text); });
    connect(&m_list->listing(), &EventListing::updated, this, [this] {
        if (const qsizetype rollbacks = m_capture->rollbackCount();
            std::exchange(m_rollbacksSeen, rollbacks) != rollbacks)
            loadDetail();
        if (m_capture->droppedBlocks() > 0 && !std::exchange(m_hasToldOfDropping, true))
            m_banner->showMessage(Tone::Warning, m_capture->caveats().join(' '));
        showListProgress();
        Q_EMIT countChanged();
    });
    loadDetail();
    setCapture(nullptr);
    setLive(false);
}

CapturePane::~CapturePane()
{
    if (m_detachedPanels)
        return;
    QSettings settings;
    settings.setValue(m_name + "/rows", m_rows->saveState());
    settings.setValue(m_name + "/panels", m_panels->saveState());
}

void CapturePane::attachPanels()
{
    m_rows->addWidget(m_detachedPanels.release());
    m_rows->setSizes({420, 280});
    m_rows->restoreState(QSettings().value(m_name + "/rows").toByteArray());
    m_rows->setHandleWidth(1);
}

QAction *CapturePane::addToggle(ToolStrip *strip, const char *name, const QString &title, const QString &keys,
                                const QString &help)
{
    QAction *action = addIconAction(this, name, title, keys, help);
    action->setCheckable(true);
    strip->addButton(action, Qt::ToolButtonIconOnly);
    return action;
}

QWidget *CapturePane::makeStrip(SearchBar *search)
{
    m_ownerStrip = new ToolStrip;
    m_ownerStrip->row()->setContentsMargins(Space::Medium, Space::Small, 0, Space::Small);
    m_ownerStrip->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    auto *strip = new ToolStrip;
    strip->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    m_pause =
        addToggle(strip, "pause", tr("Pause"), tr("Ctrl+Space"), tr("Freeze the list; the stream is still recorded"));
    m_follow = addToggle(strip, "follow", tr("Follow"), tr("Ctrl+End"), tr("Keep the newest event in sight"));
    strip->row()->addStretch();
    QAction *find = addIconAction(this, "search", tr("Find, or go to an LSN, XID or time"), tr("Ctrl+F"));
    connect(find, &QAction::triggered, search, [search] { search->open(EventSearch::Target::Match); });
    addAction(tr("Go to"), QKeySequence(tr("Ctrl+G")), search, [search] { search->open(EventSearch::Target::Lsn); });
    strip->addButton(find, Qt::ToolButtonIconOnly);
    addMenuButton(strip, "bookmarks", "bookmark", tr("Bookmarks"),
                  [bookmarks = new BookmarkActions(this)](QMenu *menu) { bookmarks->fillMenu(menu); });
    strip->addButton(m_exports->saveAction(), Qt::ToolButtonIconOnly);
    strip->addButton(m_exports->exportAction(), Qt::ToolButtonIconOnly);

    m_follow->setChecked(m_list->isFollowing());
    connect(m_follow, &QAction::toggled, m_list, &EventList::setFollowing);
    connect(m_list, &EventList::followingChanged, m_follow, &QAction::setChecked);
    connect(m_pause, &QAction::toggled, this, [this](bool paused) {
        m_list->listing().setPaused(paused);
        Q_EMIT countChanged();
    });

    auto *both = new QWidget;
    auto *row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_ownerStrip);
    row->addWidget(strip);
    return both;
}

void CapturePane::addFilterSwitches()
{
    ToolStrip *strip = m_filterBar->strip();
    m_hideFraming =
        addToggle(strip, "framing", tr("Changes only"), tr("Ctrl+H"), tr("Hide begin, commit and relation rows"));
    m_keepTransactions = addToggle(strip, "transaction", tr("Keep transactions"), tr("Ctrl+Shift+K"),
                                   tr("Also list the begin and commit around matches"));
    m_grid = addToggle(strip, "columns", tr("Grid"), tr("Ctrl+Shift+G"),
                       tr("With one table listed, show its columns as a grid"));
    connect(m_hideFraming, &QAction::toggled, this, &CapturePane::relist);
    connect(m_keepTransactions, &QAction::toggled, this, &CapturePane::relist);
    connect(m_filterBar, &FilterBar::applied, this, &CapturePane::relist);
    connect(m_filterBar, &FilterBar::leftDownwards, m_list, qOverload<>(&QWidget::setFocus));
    connect(m_grid, &QAction::toggled, this, &CapturePane::updateGrid);
    connect(m_filterBar, &FilterBar::vocabularyChanged, this, &CapturePane::updateGrid);
    connect(m_filtering, &ProgressStrip::cancelled, this, [this] {
        m_list->listing().stopMatching();
        showListProgress();
        Q_EMIT countChanged();
    });
}

void CapturePane::addOwnPanels()
{
    m_sidePanels->addTab(m_totals, tr("Totals"));
    m_sidePanels->setTabVisible(m_sidePanels->addTab(m_history, tr("Row history")), false);
    connect(m_totals, &TotalsPanel::filterPicked, m_filterBar, &FilterBar::apply);
    connect(m_history, &RowHistoryPanel::eventPicked, this, &CapturePane::reveal);
    connect(m_history, &RowHistoryPanel::exportRequested, this,
            [this] { m_exports->showDialog(ExportActions::Scope::FollowedRow); });
}

void CapturePane::setCapture(const CapturePtr &capture)
{
    if (capture && m_detachedPanels)
        attachPanels();
    m_capture = capture;
    m_pause->setChecked(false);
    m_hasToldOfDropping = false;
    m_recall.cancel();
    m_filterBar->setCapture(capture);
    m_totals->setCapture(capture);
    m_history->clear();
    m_list->model().setBookmarks(capture ? capture->bookmarks() : Capture::Bookmarks());
    for (QAction *action : {m_exports->saveAction(), m_exports->exportAction()})
        action->setEnabled(capture != nullptr);
    relist();
}

void CapturePane::setLive(bool live)
{
    m_pause->setChecked(false);
    m_pause->setEnabled(live);
    m_follow->setEnabled(live);
    if (live || !m_capture)
        m_list->setFollowing(live);
}

void CapturePane::addSidePanel(const QString &title, QWidget *panel)
{
    m_sidePanels->insertTab(m_sidePanels->indexOf(m_totals), panel, title);
    m_sidePanels->setCurrentIndex(0);
}

void CapturePane::hideSidePanels()
{
    m_sidePanels->hide();
}

void CapturePane::removeFramingChoice()
{
    for (QAction *action : {m_hideFraming, m_keepTransactions, m_grid}) {
        action->setVisible(false);
        findChild<QToolButton *>(action->objectName())->hide();
    }
}

QString CapturePane::lossOnClose() const
{
    if (m_exportJob->isRunning())
        return tr("Events are still being saved or exported. Closing cancels that.");
    const qint64 unsaved = m_exports->unsavedEvents();
    if (unsaved == 0)
        return {};
    const QString count = m_capture->source().mode == WatchMode::Listen
                              ? formatCount(unsaved, tr("message"), tr("messages"))
                              : formatCount(unsaved, tr("event"), tr("events"));
    return tr("The list of %1 is not saved. Closing discards it.").arg(count);
}

QString CapturePane::countText() const
{
    if (!m_capture)
        return {};
    QStringList parts = {formatCount(m_capture->eventCount(), tr("event"), tr("events"))};
    const EventListing &listing = m_list->listing();
    if (listing.rowCount() != listing.eventsExamined() || m_pause->isChecked())
        parts.append(tr("%1 shown").arg(formatCount(listing.rowCount())));
    if (listing.isStopped())
        parts.append(tr("filtering stopped after %1").arg(formatCount(listing.eventsExamined())));
    if (m_pause->isChecked())
        parts.append(tr("paused"));
    return parts.join(" · ");
}

bool CapturePane::hidesFraming() const
{
    return m_hideFraming->isChecked();
}

std::shared_ptr<EventMatcher> CapturePane::matcher() const
{
    const Filter &filter = m_filterBar->filter();
    const std::shared_ptr<EventMatcher> matches = hidesFraming() ? matchChanges(filter.matcher()) : filter.matcher();
    return m_keepTransactions->isChecked() && !filter.isEmpty() ? withTheirTransactions(matches) : matches;
}

QStringList CapturePane::tableColumns() const
{
    return m_filterBar->vocabulary().columnsOfOnlyTable(m_filterBar->filter());
}

void CapturePane::relist()
{
    m_list->listing().show(m_capture, matcher());
    updateGrid();
    m_filtering->hide();
    m_listStates->showContent();
    Q_EMIT countChanged();
}

void CapturePane::showListProgress()
{
    const EventListing &listing = m_list->listing();
    const std::optional<double> progress = listing.progress();
    if (progress)
        m_filtering->showProgress(tr("Filtering"), *progress);
    else
        m_filtering->hide();
    if (listing.rowCount() > 0 || progress || m_filterBar->filter().isEmpty()) {
        m_listStates->showContent();
    } else if (m_listStates->stateText().isEmpty()) {
        m_listStates->showEmpty(
            "filter",
            listing.isStopped() ? tr("Filtering stopped before any match") : tr("No event matches the filter"),
            m_pause->isEnabled() && !listing.isStopped() ? tr("Any that arrive will appear here.") : QString());
        m_listStates->addButton(tr("Clear the filter"), [this] { m_filterBar->apply({}); });
    }
}

void CapturePane::updateGrid()
{
    const QStringList available = tableColumns();
    m_grid->setEnabled(!available.isEmpty());
    const QStringList names = m_grid->isChecked() ? available : QStringList();
    if (names == m_list->listing().gridColumns())
        return;
    if (m_list->listing().gridColumns().isEmpty())
        m_plainColumns = m_list->model().columns();
    m_list->listing().setGridColumns(names);
    m_list->setColumns(names.isEmpty() ? m_plainColumns : gridColumns(names));
}

void CapturePane::reveal(qint64 event)
{
    const auto lists = [capture = m_capture, matcher = matcher()->clone(), event] {
        QList<MessageField> fields;
        bool matches = true;
        std::ignore =
            CaptureReader(capture).inspect(event, fields, [&](qint64, const Record &record, const Event &found) {
                return matches = matcher->matches(record, found);
            });
        return matches;
    };
    m_recall.cancel();
    whenDone(m_recaller.run(lists), this, [this, event](bool isListed) {
        if (!isListed) {
            m_hideFraming->setChecked(false);
            m_filterBar->apply({});
        }
        m_list->goToEvent(event);
    });
}

void CapturePane::followRow(qint64 event)
{
    m_sidePanels->setTabVisible(m_sidePanels->indexOf(m_history), true);
    m_sidePanels->setCurrentWidget(m_history);
    if (const int width = m_panels->width(); m_sidePanels->width() < width * 3 / 5)
        m_panels->setSizes({width * 2 / 5, width * 3 / 5});
    m_history->follow(m_capture, event);
}

QList<qint64> CapturePane::followedEvents() const
{
    return m_history->events();
}

void CapturePane::recallMissingValues(const EventDetail &detail)
{
    m_recall.cancel();
    if (!lacksValues(detail))
        return;
    m_recall = m_recaller.token().child();
    const auto recall = [capture = m_capture, event = detail.number, token = m_recall] {
        return recallValues(capture, event, {token});
    };
    whenDone(m_recaller.run(recall), this,
             [this, token = m_recall](const Result<QList<EventDetail::ColumnValues>> &columns) {
                 if (columns && !token.isCancelled() &&
                     std::ranges::any_of(*columns, [](const auto &each) { return each.before.isRecalled(); }))
                     m_detailTabs->rowTab()->showColumns(*columns);
             });
}

void CapturePane::loadDetail()
{
    const qint64 event = m_list->currentEvent();
    if (event < 0) {
        m_shown.first = -1;
        m_detailStates->showEmpty("search", tr("No event is selected"),
                                  tr("Click one to see its values, fields and bytes."));
        return;
    }
    whenDone(m_list->listing().readDetail(event), this, [this, event](const Result<EventDetail> &detail) {
        if (event != m_list->currentEvent())
            return;
        if (!detail) {
            m_shown.first = -1;
            m_detailStates->showError(tr("This event cannot be read"), detail.error());
            return;
        }
        if (std::exchange(m_shown, {event, detail->fate}) == std::pair(event, detail->fate))
            return;
        m_detailTabs->showDetail(*detail);
        m_detailStates->showContent();
        recallMissingValues(*detail);
        Q_EMIT detailShown(*detail);
    });
}

} // namespace Tusk
