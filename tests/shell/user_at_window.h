#pragma once

#include "tests/notify/running_listener.h"
#include "tests/support/gui.h"
#include "ui/changes/source_picker.h"
#include "ui/events/capture_pane.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/state_stack.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QPointer>

namespace Tusk::Testing {

/// A window on show, and what a user does in any of its views.
class UserAtWindow
{
public:
    UserAtWindow()
    {
        window.show();
        activate();
    }

    /// The capture pane that is on show.
    CapturePane *pane() const
    {
        const QList<CapturePane *> panes = window.currentView()->findChildren<CapturePane *>();
        const auto shown = std::ranges::find_if(panes, &QWidget::isVisible);
        return shown != panes.end() ? *shown : child<CapturePane>(window.currentView());
    }
    QString state() const { return pane()->states()->stateText(); }
    QString banner() const { return pane()->banner()->isVisible() ? pane()->banner()->text() : QString(); }
    QString status() const { return window.currentView()->status(); }

    /// The first rows of the list, as lines.
    QString listed() const
    {
        const QAbstractItemModel *model = pane()->list()->table()->model();
        QStringList lines;
        for (int row = 0; row < std::min(model->rowCount(), 100); ++row)
            lines.append(rowText(model, row));
        return lines.join('\n');
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = Qt::ControlModifier)
    {
        activate();
        QTest::keyClick(window.focusWidget() ? window.focusWidget() : &window, key, modifiers);
    }

    /// Answers the file dialog that is open.
    void chooseFile(const QString &path)
    {
        const QPointer dialog = child<QFileDialog>(&window);
        auto *name = child<QLineEdit>(dialog, "fileNameEdit");
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
        EVENTUALLY(!dialog);
    }

    void watch(const ConnectionConfig &config, const WatchRequest &request)
    {
        window.openView(window.addServer("orders", config), {"changes", {{"request", QVariant::fromValue(request)}}});
    }

    void listen(const ConnectionConfig &config, const QString &channel)
    {
        auto *entry =
            child<QLineEdit>(window.openView(window.addServer("orders", config), {"notifications"}), "newChannel");
        QTest::keyClicks(entry, channel);
        QTest::keyClick(entry, Qt::Key_Return);
        EVENTUALLY_CONTAINS(state(), "Waiting for notifications");
    }

    MainWindow window;

private:
    /// With no window manager, a closed dialog does not hand the focus back.
    void activate()
    {
        window.activateWindow();
        EVENTUALLY(QApplication::activeWindow() == &window);
    }
};

} // namespace Tusk::Testing
