#pragma once

#include "ui/events/event_list.h"

class QMenu;
class QSplitter;
class QTabWidget;

namespace Tusk {

class Banner;
class DetailTabs;
class ExportActions;
class FilterBar;
class JobStrip;
class ProgressStrip;
class RowHistoryPanel;
class SearchBar;
class StateStack;
class ToolStrip;
class TotalsPanel;

/// A capture, live or saved: tool strips, its events, the picked one's detail, and side panels such as charts.
class CapturePane : public QWidget
{
    Q_OBJECT

public:
    /// The layout is remembered under `name`.
    CapturePane(const QString &name, QList<EventColumn> columns, QWidget *parent = nullptr);
    ~CapturePane() override;

    /// Null shows nothing; put the reason in states().
    void setCapture(const CapturePtr &capture);
    const CapturePtr &capture() const { return m_capture; }
    /// Whether events still arrive, so that Pause and Follow apply.
    void setLive(bool live);

    /// The owner's controls go in front of the pane's own.
    ToolStrip *ownerStrip() const { return m_ownerStrip; }
    Banner *banner() const { return m_banner; }
    /// Stands in for the list and the panels while there is nothing to list.
    StateStack *states() const { return m_states; }
    EventList *list() const { return m_list; }
    DetailTabs *detailTabs() const { return m_detailTabs; }
    FilterBar *filterBar() const { return m_filterBar; }
    ExportActions *exports() const { return m_exports; }
    void addSidePanel(const QString &title, QWidget *panel);
    void hideSidePanels();
    /// For captures that have no transactions or rows.
    void removeFramingChoice();
    /// "1,204,311 events · 312 shown · paused".
    QString countText() const;
    /// See View::lossOnClose().
    QString lossOnClose() const;

    /// It matches what the list shows.
    std::shared_ptr<EventMatcher> matcher() const;
    bool hidesFraming() const;
    /// The columns of the one table that is listed; empty if there may be several.
    QStringList tableColumns() const;
    /// Selects the event, and lifts the filter if that hides it.
    void reveal(qint64 event);
    void followRow(qint64 event);
    QList<qint64> followedEvents() const;

Q_SIGNALS:
    void countChanged();
    void detailShown(const Tusk::EventDetail &detail);
    /// The owner may add to the selected event's menu.
    void eventMenuOpening(QMenu *menu);

private:
    QWidget *makeStrip(SearchBar *search);
    QAction *addToggle(ToolStrip *strip, const char *name, const QString &title, const QString &keys,
                       const QString &help);
    void addFilterSwitches();
    void addOwnPanels();
    void attachPanels();
    void relist();
    void showListProgress();
    void updateGrid();
    void loadDetail();
    void recallMissingValues(const EventDetail &detail);

    QString m_name;
    CapturePtr m_capture;
    EventList *m_list;
    StateStack *m_listStates;
    DetailTabs *m_detailTabs;
    StateStack *m_detailStates;
    QTabWidget *m_sidePanels;
    QSplitter *m_rows;
    QSplitter *m_panels;
    /// Until the first capture. Styling them would be much of the time that a view takes to open.
    std::unique_ptr<QSplitter> m_detachedPanels;
    StateStack *m_states;
    Banner *m_banner;
    FilterBar *m_filterBar;
    ProgressStrip *m_filtering;
    JobStrip *m_exportJob;
    ExportActions *m_exports;
    TotalsPanel *m_totals;
    RowHistoryPanel *m_history;
    ToolStrip *m_ownerStrip = nullptr;
    QAction *m_pause = nullptr;
    QAction *m_follow = nullptr;
    QAction *m_hideFraming = nullptr;
    QAction *m_keepTransactions = nullptr;
    QAction *m_grid = nullptr;
    QList<EventColumn> m_plainColumns; ///< While the grid stands in for them.
    qsizetype m_rollbacksSeen = 0;
    bool m_hasToldOfDropping = false;
    std::pair<qint64, Capture::Fate> m_shown{-1, Capture::Fate::Stands};
    CancelToken m_recall;
    Worker m_recaller;
};

} // namespace Tusk
