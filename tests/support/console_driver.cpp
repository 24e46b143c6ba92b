#include "tests/support/console_driver.h"

#include "ui/widgets/banner.h"

#include <QAction>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPointer>
#include <QTabBar>

namespace Tusk::Testing {

ConsoleDriver::ConsoleDriver(const ConnectionConfig &config)
    : server(window.addServer("orders", config)), view(qobject_cast<QueryView *>(window.openView(server, {"query"})))
{
    window.resize(1360, 860);
    window.show();
    activate(&window);
    QTRY_VERIFY_WITH_TIMEOUT(view->isVisible(), 20'000);
}

void ConsoleDriver::start(const QString &script) const
{
    editor().setText(script);
    activate(view->window());
    editor().setFocus();
    QTest::keyClick(&editor(), Qt::Key_F5);
}

void ConsoleDriver::waitUntilDone() const
{
    QTRY_VERIFY_WITH_TIMEOUT(!tab().session().isRunning(), 120'000);
}

QString ConsoleDriver::run(const QString &script) const
{
    start(script);
    waitUntilDone();
    return rows();
}

void ConsoleDriver::choose(const QString &entry) const
{
    for (const QMenu *menu : tab().findChildren<QMenu *>() + view->findChildren<QMenu *>("readyQueries")) {
        for (QAction *action : menu->actions()) {
            if (action->text() == entry)
                return action->trigger();
        }
    }
    QFAIL(qPrintable("No menu entry " + entry));
}

void ConsoleDriver::chooseFile(const QString &path) const
{
    const QPointer dialog = child<QFileDialog>(view);
    auto *name = child<QLineEdit>(dialog, "fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
    QTRY_VERIFY(!dialog);
    activate(view->window());
}

QString ConsoleDriver::rows() const
{
    QStringList lines;
    for (int row = 0; row < std::min(grid()->model()->rowCount(), 100); ++row)
        lines.append(rowText(grid()->model(), row));
    return lines.join('\n');
}

QString ConsoleDriver::resultTabs() const
{
    const auto *tabs = part<QTabBar>("results");
    QStringList titles;
    for (int index = 1; index < tabs->count(); ++index)
        titles.append(tabs->tabText(index));
    return titles.join('|');
}

QString ConsoleDriver::messages() const
{
    return part<QPlainTextEdit>("messages")->toPlainText();
}

QString ConsoleDriver::banner(const QString &name) const
{
    const auto *found = part<Banner>(name);
    return found->isVisible() ? found->text() : QString();
}

QString ConsoleDriver::label(const QString &name) const
{
    return part<QLabel>(name)->text();
}

} // namespace Tusk::Testing
