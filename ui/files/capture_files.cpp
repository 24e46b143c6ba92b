#include "ui/files/capture_files.h"

#include "core/settings/recent_captures.h"
#include "ui/events/capture_pane.h"
#include "ui/events/small_controls.h"
#include "ui/files/capture_file_view.h"
#include "ui/files/export_actions.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/file_choice.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QMenu>
#include <QMimeData>

namespace Tusk {
namespace {

/// The File menu's entries for captures, and files dropped on the window.
class CaptureFiles : public QObject
{
public:
    explicit CaptureFiles(MainWindow &window) : QObject(&window), m_window(window)
    {
        QMenu *menu = window.menu(MainWindow::Menu::File);
        menu->addAction(themedIcon("folder"), Tusk::tr("&Open a capture…"), QKeySequence(Tusk::tr("Ctrl+Shift+O")),
                        this,
                        [this] {
                            chooseFileToOpen(&m_window, Tusk::tr("Open a capture"),
                                             Tusk::tr("Captures (*.tusk);;All files (*)"),
                                             [this](const QString &path) { openCaptureFile(m_window, path); });
                        })
            ->setObjectName("openCapture");
        QMenu *recent = menu->addMenu(Tusk::tr("&Recent captures"));
        recent->setObjectName("recentCaptures");
        connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(recent); });
        addPaneEntry(menu, "save", Tusk::tr("&Save the capture…"), &ExportActions::saveAction);
        addPaneEntry(menu, "export", Tusk::tr("&Export or copy events…"), &ExportActions::exportAction);
        window.setAcceptDrops(true);
        window.installEventFilter(this);
    }

protected:
    bool eventFilter(QObject *, QEvent *event) override
    {
        if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)
            return false;
        auto *drop = static_cast<QDropEvent *>(event);
        for (const QUrl &url : drop->mimeData()->urls()) {
            if (!url.isLocalFile())
                continue;
            drop->setDropAction(Qt::CopyAction); // After a move, the file's source would delete it.
            drop->accept();
            if (event->type() == QEvent::Drop)
                openCaptureFile(m_window, url.toLocalFile());
        }
        return drop->isAccepted();
    }

private:
    void fillRecent(QMenu *menu)
    {
        menu->clear();
        const QStringList paths = RecentCaptures::paths();
        for (const QString &path : paths)
            menu->addAction(menuText(QFileInfo(path).fileName() + " – " + QFileInfo(path).path()), this,
                            [this, path] { openCaptureFile(m_window, path); });
        menu->addSeparator();
        menu->addAction(Tusk::tr("&Clear the list"), this, &RecentCaptures::clear)->setEnabled(!paths.isEmpty());
    }

    /// An entry that stands for an action of whichever capture is on show.
    void addPaneEntry(QMenu *menu, const char *icon, const QString &title, QAction *(ExportActions::*actionOf)() const)
    {
        const auto current = [this, actionOf]() -> QAction * {
            for (const CapturePane *pane : m_window.findChildren<CapturePane *>()) {
                if (pane->isVisible() && pane->capture())
                    return (pane->exports()->*actionOf)();
            }
            return nullptr;
        };
        QAction *entry = menu->addAction(themedIcon(icon), title, this, [current] {
            if (QAction *action = current())
                action->trigger();
        });
        const auto update = [entry, current] { entry->setEnabled(current() != nullptr); };
        connect(menu, &QMenu::aboutToShow, entry, update);
        connect(&m_window, &MainWindow::currentChanged, entry, update);
        update();
    }

    MainWindow &m_window;
};

const bool addsCaptureFiles = MainWindow::addExtension([](MainWindow &window) { new CaptureFiles(window); });

} // namespace

void openCaptureFile(MainWindow &window, const QString &path)
{
    const QFileInfo file(path);
    for (CaptureFileView *view : window.findChildren<CaptureFileView *>()) {
        if (view->path() == file.absoluteFilePath()) {
            window.showPage(view);
            return;
        }
    }
    window.addPage(file.fileName(), "file", new CaptureFileView(file.absoluteFilePath()));
}

} // namespace Tusk
