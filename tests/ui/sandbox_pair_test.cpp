#include "core/sandbox/standing_sandbox.h"
#include "tests/shell/user_at_window.h"
#include "ui/sandbox/sandbox_dialog.h"

#include <QAction>
#include <QPlainTextEdit>
#include <QTabBar>

namespace Tusk::Testing {

class SandboxPairTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

private Q_SLOTS:
    void cleanup() { std::ignore = stopSandbox(SandboxFolder(m_folder.path()), {}); }

    void theDialogAddsASubscriberShowsItsLogAndStartsAfresh()
    {
        UserAtWindow user;
        child<QAction>(&user.window, "sandbox")->trigger();
        auto *dialog = child<SandboxDialog>(&user.window);
        child<QLineEdit>(dialog, "folder")->setText(m_folder.path());
        const auto query = [this](const QString &sql) {
            const ConnectionConfig config = must(SandboxFolder(m_folder.path()).read()).value().server.config();
            return must(must(Connection::open(config, {}))->queryRow(sql, {})).at(0).value_or("NULL");
        };
        clickButton(dialog, "start");
        EVENTUALLY_CONTAINS(child<Banner>(dialog)->text(), "Running on");
        QCOMPARE(query("CREATE TABLE parcel (id int PRIMARY KEY); SELECT to_regclass('parcel')"), "parcel");
        EVENTUALLY(!child<QLineEdit>(dialog, "password")->text().isEmpty());

        clickButton(dialog, "Fresh start: delete this sandbox's data");
        clickButton(dialog, "Add a second server, subscribed to the first");
        clickButton(dialog, "start");
        EVENTUALLY_CONTAINS(child<Banner>(dialog)->text(), "The subscriber is on port");
        QCOMPARE(query("SELECT to_regclass('parcel')"), "NULL");

        auto *logs = child<QTabBar>(dialog);
        QTest::mouseClick(logs, Qt::LeftButton, {}, logs->tabRect(1).center());
        const quint16 port = must(SandboxFolder(m_folder.path()).read()).value().subscriberPort;
        EVENTUALLY_CONTAINS(child<QPlainTextEdit>(dialog, "log")->toPlainText(), QString("port %1").arg(port));
        clickButton(dialog, "Open");
        QCOMPARE(user.window.servers().size(), 2);
    }
};

TUSK_TEST(SandboxPairTest)

} // namespace Tusk::Testing

#include "sandbox_pair_test.moc"
