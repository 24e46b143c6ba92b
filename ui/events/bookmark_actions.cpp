#include "ui/events/bookmark_actions.h"

#include "core/text/units.h"
#include "ui/events/capture_pane.h"
#include "ui/events/small_controls.h"
#include "ui/widgets/banner.h"

#include <QMenu>

namespace Tusk {

BookmarkActions::BookmarkActions(CapturePane *pane)
    : QObject(pane), m_pane(pane), m_edit(addIconAction(pane, "bookmark", tr("&Bookmark with a note…"), tr("Ctrl+D"))),
      m_next(pane->addAction(tr("&Next bookmark"), QKeySequence(tr("F2")), this, &BookmarkActions::goToNext))
{
    connect(m_edit, &QAction::triggered, this, &BookmarkActions::edit);
    m_edit->setEnabled(false);
    connect(pane->list(), &EventList::currentEventChanged, m_edit,
            [this](qint64 event) { m_edit->setEnabled(event >= 0); });
}

Capture::Bookmarks BookmarkActions::bookmarks() const
{
    return m_pane->capture() ? m_pane->capture()->bookmarks() : Capture::Bookmarks();
}

void BookmarkActions::addEventEntries(QMenu *menu)
{
    menu->addAction(m_edit);
    if (const qint64 event = m_pane->list()->currentEvent(); bookmarks().contains(event)) {
        menu->addAction(tr("&Remove the bookmark"), this, [this, event] {
            Capture::Bookmarks fewer = bookmarks();
            if (fewer.remove(event))
                store(fewer);
        });
    }
}

void BookmarkActions::fillMenu(QMenu *menu)
{
    addEventEntries(menu);
    menu->addAction(m_next);
    menu->addSeparator();
    const Capture::Bookmarks all = bookmarks();
    for (const auto &[event, note] : all.asKeyValueRange())
        menu->addAction(menuText(tr("Event %1").arg(formatCount(event + 1)) + (note.isEmpty() ? "" : ": " + note)),
                        this, [this, event = event] { m_pane->reveal(event); });
}

void BookmarkActions::edit()
{
    const qint64 event = m_pane->list()->currentEvent();
    askForText(m_pane, tr("Bookmark"), tr("&Note"), bookmarks().value(event),
               [this, event, capture = std::weak_ptr(m_pane->capture())](const QString &note) {
                   if (!m_pane->capture() || capture.lock() != m_pane->capture())
                       return;
                   Capture::Bookmarks more = bookmarks();
                   more.insert(event, note);
                   store(more);
               });
}

void BookmarkActions::goToNext()
{
    const Capture::Bookmarks all = bookmarks();
    if (const auto next = all.upperBound(m_pane->list()->currentEvent()); !all.isEmpty())
        m_pane->reveal(next == all.end() ? all.firstKey() : next.key());
}

void BookmarkActions::store(const Capture::Bookmarks &changed)
{
    m_pane->capture()->setBookmarks(changed);
    m_pane->list()->model().setBookmarks(changed);
    whenDone(m_worker.run([capture = m_pane->capture()] { return capture->storeBookmarks(); }), this,
             [this](const Status &stored) {
                 if (!stored)
                     m_pane->banner()->showMessage(
                         Tone::Warning,
                         tr("%1 Save a copy of the capture to keep the bookmarks.").arg(stored.error().message));
             });
}

} // namespace Tusk
