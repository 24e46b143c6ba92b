#include "core/sandbox/standing_sandbox.h"
#include "tests/support/gui.h"
#include "ui/sandbox/sandbox_dialog.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/banner.h"

#include <QAction>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPointer>

using namespace Tusk;
using namespace Tusk::Testing;

class SandboxDialogTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

private Q_SLOTS:
    void cleanup() { std::ignore = stopSandbox(SandboxFolder(m_folder.path()), {}); }

    void startsOpensAndStops()
    {
        MainWindow window;
        window.show();
        child<QAction>(&window, "sandbox")->trigger();
        QPointer dialog = child<SandboxDialog>(&window);
        child<QLineEdit>(dialog, "folder")->setText(m_folder.path());
        QTest::keyClicks(child<QLineEdit>(dialog, "user"), "ada");
        QTest::keyClicks(child<QLineEdit>(dialog, "database"), "shop");
        QTest::keyClicks(child<QPlainTextEdit>(dialog, "settings"), "work_mem");
        clickButton(dialog, "start");
        VERIFY_CONTAINS(child<Banner>(dialog)->text(), "name = value");
        QTest::keyClicks(child<QPlainTextEdit>(dialog, "settings"), " = '9MB'");
        clickButton(dialog, "start");
        QTRY_VERIFY_WITH_TIMEOUT(child<Banner>(dialog)->text().contains("Running on"), 60'000);
        QTRY_VERIFY(child<QPlainTextEdit>(dialog, "log")->toPlainText().contains("ready to accept connections"));
        screenshot(dialog, "sandbox");

        clickButton(dialog, "Open");
        const ConnectionPtr connection = must(Connection::open(window.currentServer()->config(), {}));
        QCOMPARE(
            must(connection->queryRow("SELECT user || current_database() || current_setting('work_mem')", {})).at(0),
            "adashop9MB");
        QTRY_VERIFY(!dialog);

        child<QAction>(&window, "sandbox")->trigger();
        dialog = child<SandboxDialog>(&window);
        QTRY_COMPARE(child<QLineEdit>(dialog, "user")->text(), "ada");
        clickButton(dialog, "Stop");
        QTRY_VERIFY_WITH_TIMEOUT(!isRunning(SandboxFolder(m_folder.path()).primary()), 30'000);
    }
};

TUSK_TEST(SandboxDialogTest)
#include "sandbox_dialog_test.moc"
