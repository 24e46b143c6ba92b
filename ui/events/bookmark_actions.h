#pragma once

#include "core/capture/capture.h"
#include "core/server/worker.h"

class QAction;
class QMenu;

namespace Tusk {

class CapturePane;

/// Marks a pane's events with notes, and goes to them.
class BookmarkActions : public QObject
{
    Q_OBJECT

public:
    explicit BookmarkActions(CapturePane *pane);

    /// The entries for the selected event.
    void addEventEntries(QMenu *menu);
    void fillMenu(QMenu *menu);

private:
    Capture::Bookmarks bookmarks() const;
    void edit();
    void goToNext();
    void store(const Capture::Bookmarks &changed);

    CapturePane *m_pane;
    QAction *m_edit;
    QAction *m_next;
    Worker m_worker;
};

} // namespace Tusk
