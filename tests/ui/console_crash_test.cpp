#include "tests/connect/fixtures.h"
#include "tests/notify/running_listener.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <QDirIterator>

namespace Tusk::Testing {

/// The real program on a display of its own, worked through the X server's keyboard.
class ConsoleCrashTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    static bool xdotool(const QStringList &arguments) { return Program(arguments, "xdotool").finish() == 0; }

    std::unique_ptr<Program> startConsole() const
    {
        auto program = std::make_unique<Program>(QStringList{"-d", m_server.uri(), "--view", "query"},
                                                 Program::builtProgram("tuskscope"));
        const QStringList focus = {
            "search", "--all",     "--onlyvisible", "--pid", QString::number(program->process().processId()),
            "--name", "Tuskscope", "windowfocus",   "--sync"};
        if (!QTest::qWaitFor([&] { return xdotool(focus); }, 60'000))
            must(Status(fail(Error::Kind::TimedOut, "No window: " + program->errors())));
        return program;
    }

    static QByteArray homeFiles(const QString &pattern)
    {
        QByteArray all;
        for (QDirIterator files(QDir::homePath(), {pattern}, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             files.hasNext();)
            all += readFile(files.next());
        return all;
    }

    static void clickEditor() { QVERIFY(xdotool({"mousemove", "700", "200", "click", "1"})); }

private Q_SLOTS:
    void restoresItsTabsAfterKill9()
    {
        Program display({"-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24"}, "Xvfb");
        const auto endDisplay = qScopeGuard([&] {
            display.process().terminate();
            display.finish();
        });
        QVERIFY2(display.waitForOutput("\n"), qPrintable(display.errors()));
        const ScopedVariables variables({"DISPLAY=:" + display.output().trimmed(), "QT_QPA_PLATFORM=xcb"});

        std::unique_ptr<Program> program = startConsole();
        EVENTUALLY(!homeFiles("tabs-*.lock").isEmpty());
        clickEditor();
        QVERIFY(xdotool({"type", "CREATE SEQUENCE one;"}));
        QVERIFY(xdotool({"key", "ctrl+t"}));
        QVERIFY(xdotool({"type", "CREATE SEQUENCE two;"}));
        EVENTUALLY(homeFiles("tabs-*.json").contains("two;"));
        program->process().kill();
        QCOMPARE(program->finish(), -1);
        const QByteArray staleLock = homeFiles("tabs-*.lock");

        program = startConsole();
        EVENTUALLY(homeFiles("tabs-*.lock") != staleLock);
        clickEditor();
        const auto sequencesAfterRunning = [this] {
            xdotool({"key", "F5"});
            return m_server.sql("SELECT string_agg(relname, ' ' ORDER BY relname) FROM pg_class WHERE relkind = 'S'");
        };
        EVENTUALLY_COMPARE(sequencesAfterRunning(), "one");
        QVERIFY(xdotool({"key", "ctrl+Tab"}));
        EVENTUALLY_COMPARE(sequencesAfterRunning(), "one two");
    }
};

TUSK_TEST(ConsoleCrashTest)

} // namespace Tusk::Testing

#include "console_crash_test.moc"
