#pragma once

#include "ui/events/event_list.h"

class QSplitter;
class QTabWidget;

namespace Tusk {

class Banner;
class DetailTabs;
class StateStack;
class ToolStrip;

/// A capture, live or saved: a tool strip, its events, the picked one's detail, and side panels such as charts.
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
    void addSidePanel(const QString &title, QWidget *panel);
    /// For captures that have no begin or commit to hide.
    void removeFramingChoice();
    /// "1,204,311 events · 312 shown · paused".
    QString countText() const;

Q_SIGNALS:
    void countChanged();
    void detailShown(const Tusk::EventDetail &detail);

private:
    QWidget *makeStrip();
    void relist();
    void loadDetail();

    QString m_name;
    CapturePtr m_capture;
    EventList *m_list;
    DetailTabs *m_detailTabs;
    StateStack *m_detailStates;
    QTabWidget *m_sidePanels;
    QSplitter *m_rows;
    QSplitter *m_panels;
    StateStack *m_states;
    Banner *m_banner;
    ToolStrip *m_ownerStrip = nullptr;
    QAction *m_pause = nullptr;
    QAction *m_follow = nullptr;
    QAction *m_hideFraming = nullptr;
    qsizetype m_rollbacksSeen = 0;
    std::pair<qint64, Capture::Fate> m_shown{-1, Capture::Fate::Stands};
};

} // namespace Tusk
