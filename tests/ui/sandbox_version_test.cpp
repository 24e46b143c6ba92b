#include "core/sandbox/standing_sandbox.h"
#include "tests/connect/fixtures.h"
#include "tests/shell/user_at_window.h"
#include "tests/support/program.h"
#include "ui/sandbox/sandbox_dialog.h"

#include <QAction>
#include <QComboBox>

namespace Tusk::Testing {

/// With the version under test on PATH, beside the system's own.
class SandboxVersionTest : public QObject
{
    Q_OBJECT

    const ScopedVariables m_variables{
        {"PATH=" + qEnvironmentVariable("TUSKSCOPE_PG_BIN", "/usr/bin") + ':' + qEnvironmentVariable("PATH"),
         "TUSKSCOPE_PG_BIN="}};
    QTemporaryDir m_folder;
    int m_usual = 0;
    int m_second = 0;

    /// The server's major version, or the error.
    QString start(const QStringList &more = {}) const
    {
        Program sandbox(QStringList{"sandbox", "start", "--dir", m_folder.path()} + more);
        if (sandbox.finish() != 0)
            return sandbox.errors();
        Program query({"query", "-d", sandbox.output().trimmed(), "--format", "csv", "-c",
                       "SELECT current_setting('server_version_num')::int / 10000"});
        query.finish();
        return query.output().trimmed().split('\n').last();
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_usual = must(Installation::find()).version();
        m_second = Installation::all().last().version();
        if (m_second == m_usual)
            QSKIP("Needs a second version of PostgreSQL, such as one in TUSKSCOPE_PG_BIN");
    }

    void cleanup() { std::ignore = stopSandbox(SandboxFolder(m_folder.path()), {}); }

    void keepsTheChosenVersionUntilAFreshStart()
    {
        const QString usual = QString::number(m_usual);
        const QString second = QString::number(m_second);
        QCOMPARE(start({"--pg-version", second}), second);
        must(stopSandbox(SandboxFolder(m_folder.path()), {}));
        QCOMPARE(start(), second);
        VERIFY_CONTAINS(start({"--pg-version", usual}).toLower(), "fresh start");
        QCOMPARE(start(), second);
        QCOMPARE(start({"--pg-version", usual, "--fresh"}), usual);
    }

    void theDialogStartsTheChosenVersion()
    {
        const QTemporaryDir folder;
        const auto stop = qScopeGuard([&] { std::ignore = stopSandbox(SandboxFolder(folder.path()), {}); });
        UserAtWindow user;
        child<QAction>(&user.window, "sandbox")->trigger();
        auto *dialog = child<SandboxDialog>(&user.window);
        child<QLineEdit>(dialog, "folder")->setText(folder.path());
        auto *versions = child<QComboBox>(dialog);
        EVENTUALLY(versions->count() > 2);
        QTest::keyClick(versions, Qt::Key_End);
        QCOMPARE(versions->currentText(), QString("PostgreSQL %1").arg(m_second));
        clickButton(dialog, "start");
        EVENTUALLY_CONTAINS(child<Banner>(dialog)->text(), "Running on");
        clickButton(dialog, "Open");
        EVENTUALLY_COMPARE(user.window.currentServer()->serverVersion() / 10000, m_second);
    }
};

TUSK_TEST(SandboxVersionTest)

} // namespace Tusk::Testing

#include "sandbox_version_test.moc"
