#include "ui/events/capture_pane.h"

#include "core/text/units.h"
#include "ui/events/detail_tabs.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QSettings>
#include <QSplitter>

namespace Tusk {

CapturePane::CapturePane(const QString &name, QList<EventColumn> columns, QWidget *parent)
    : QWidget(parent), m_name(name), m_list(new EventList(std::move(columns))), m_detailTabs(new DetailTabs),
      m_detailStates(new StateStack(m_detailTabs)), m_sidePanels(new QTabWidget), m_rows(new QSplitter(Qt::Vertical)),
      m_panels(new QSplitter), m_states(new StateStack(m_rows)), m_banner(new Banner)
{
    m_states->setObjectName("captureStates");
    m_banner->setObjectName("captureBanner");
    m_sidePanels->setObjectName("sidePanels");
    m_panels->addWidget(m_detailStates);
    m_panels->addWidget(m_sidePanels);
    m_panels->setSizes({600, 480});
    m_sidePanels->hide();
    m_rows->addWidget(m_list);
    m_rows->addWidget(m_panels);
    m_rows->setSizes({420, 280});
    m_rows->setCollapsible(0, false);
    const QSettings settings;
    m_rows->restoreState(settings.value(name + "/rows").toByteArray());
    m_panels->restoreState(settings.value(name + "/panels").toByteArray());
    m_rows->setHandleWidth(1);
    m_panels->setHandleWidth(1);

    QVBoxLayout *column = flushColumn(this);
    column->addWidget(makeStrip());
    column->addWidget(m_banner);
    column->addWidget(m_states, 1);

    connect(m_list, &EventList::currentEventChanged, this, &CapturePane::loadDetail);
    connect(m_list, &EventList::message, this,
            [this](const QString &text) { m_banner->showMessage(Tone::Warning, text); });
    connect(&m_list->listing(), &EventListing::updated, this, [this] {
        if (const qsizetype rollbacks = m_capture->rollbackCount();
            std::exchange(m_rollbacksSeen, rollbacks) != rollbacks)
            loadDetail();
        Q_EMIT countChanged();
    });
    loadDetail();
    setLive(false);
}

CapturePane::~CapturePane()
{
    QSettings settings;
    settings.setValue(m_name + "/rows", m_rows->saveState());
    settings.setValue(m_name + "/panels", m_panels->saveState());
}

QWidget *CapturePane::makeStrip()
{
    m_ownerStrip = new ToolStrip;
    m_ownerStrip->row()->setContentsMargins(Space::Medium, Space::Small, 0, Space::Small);
    m_ownerStrip->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    auto *strip = new ToolStrip;
    strip->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    const auto addToggle = [&](const char *name, const QString &title, const QString &keys, const QString &help) {
        QAction *action = addAction(themedIcon(name), title, QKeySequence(keys));
        action->setObjectName(name);
        action->setCheckable(true);
        action->setToolTip(QString("%1 (%2)").arg(help, action->shortcut().toString(QKeySequence::NativeText)));
        strip->addButton(action, Qt::ToolButtonIconOnly);
        return action;
    };
    m_pause = addToggle("pause", tr("Pause"), tr("Ctrl+Space"), tr("Freeze the list; the stream is still recorded"));
    m_follow = addToggle("follow", tr("Follow"), tr("Ctrl+End"), tr("Keep the newest event in sight"));
    m_hideFraming = addToggle("framing", tr("Changes only"), tr("Ctrl+H"), tr("Hide begin, commit and relation rows"));
    strip->row()->addStretch();

    m_follow->setChecked(m_list->isFollowing());
    connect(m_follow, &QAction::toggled, m_list, &EventList::setFollowing);
    connect(m_list, &EventList::followingChanged, m_follow, &QAction::setChecked);
    connect(m_hideFraming, &QAction::toggled, this, &CapturePane::relist);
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

void CapturePane::setCapture(const CapturePtr &capture)
{
    m_capture = capture;
    m_pause->setChecked(false);
    m_hideFraming->setEnabled(capture != nullptr);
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
    m_sidePanels->addTab(panel, title);
    m_sidePanels->show();
}

void CapturePane::removeFramingChoice()
{
    m_hideFraming->setVisible(false);
    findChild<QToolButton *>(m_hideFraming->objectName())->hide();
}

QString CapturePane::countText() const
{
    if (!m_capture)
        return {};
    QStringList parts = {formatCount(m_capture->eventCount(), tr("event"), tr("events"))};
    const EventListing &listing = m_list->listing();
    if (listing.rowCount() != listing.eventsExamined() || m_pause->isChecked())
        parts.append(tr("%1 shown").arg(formatCount(listing.rowCount())));
    if (m_pause->isChecked())
        parts.append(tr("paused"));
    return parts.join(" · ");
}

void CapturePane::relist()
{
    m_list->listing().show(m_capture, m_hideFraming->isChecked() ? matchChanges() : matchEverything());
    Q_EMIT countChanged();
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
        Q_EMIT detailShown(*detail);
    });
}

} // namespace Tusk
