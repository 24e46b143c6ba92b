#include "core/settings/preferences.h"
#include "tests/support/gui.h"
#include "tests/support/program.h"
#include "ui/shell/main_window.h"

#include <QSignalSpy>
#include <QSpinBox>

using namespace Tusk;
using namespace Tusk::Testing;

class WindowTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<MainWindow> m_window;

    static QString completions(const QStringList &typed)
    {
        const QString script = R"(source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                                  _tuskscope "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}")";
        Program shell(QStringList{"-c", script, "-", sourcePath("packaging/completion.bash"),
                                  Program::builtProgram("tuskscope-cli")} +
                          typed,
                      "bash");
        shell.finish();
        return QString::fromUtf8(shell.output()).trimmed();
    }

private Q_SLOTS:
    void init()
    {
        m_window = std::make_unique<MainWindow>();
        m_window->show();
        activate(m_window.get());
    }

    void cleanup() { m_window.reset(); }

    void thePaletteOpensPreferences()
    {
        QTest::keyClick(m_window.get(), Qt::Key_K, Qt::ControlModifier);
        auto *palette = child<QDialog>(m_window.get(), "commandPalette");
        screenshot(palette, "palette");
        QVERIFY(child<QTreeWidget>(palette)->findItems("Save the capture", Qt::MatchStartsWith).isEmpty());
        QTest::keyClicks(child<QLineEdit>(palette), "view PREF");
        QCOMPARE(child<QTreeWidget>(palette)->topLevelItemCount(), 1);
        QTest::keyClick(child<QLineEdit>(palette), Qt::Key_Return);

        auto *dialog = child<QDialog>(m_window.get(), "preferences");
        screenshot(dialog, "preferences");
        QTest::keyClick(child<QComboBox>(dialog, "theme"), Qt::Key_End);
        QTest::keyClick(child<QComboBox>(dialog, "zone"), Qt::Key_End);
        QTest::keyClick(child<QSpinBox>(dialog, "pollInterval"), Qt::Key_Up);
        const auto interval = Preferences::current().pollInterval;
        clickButton(dialog, "Save");
        QVERIFY(Theme::instance().isDark());
        QVERIFY(Preferences::current().showsUtc);
        QCOMPARE(Preferences::current().pollInterval, interval + 1s);
    }

    void enterPressesTheButtonThatHasTheFocus()
    {
        auto *more = new QPushButton("More", m_window->currentView());
        const QSignalSpy clicks(more, &QPushButton::clicked);
        more->show();
        more->setFocus();
        QTest::keyClick(more, Qt::Key_Return);
        QCOMPARE(clicks.size(), 1);
    }

    void listsShortcuts()
    {
        QTest::keyClick(m_window.get(), Qt::Key_F1);
        const auto *list = child<QTreeWidget>(child<QDialog>(m_window.get(), "commandPalette"));
        QCOMPARE(list->findItems("Ctrl+Q", Qt::MatchExactly, 2).value(0)->text(0), "Quit");
        QVERIFY(list->findItems("", Qt::MatchExactly, 2).isEmpty());
    }

    void theShellCompletesCommandsOptionsAndChoices()
    {
        QCOMPARE(completions({"wa"}), "watch");
        QCOMPARE(completions({"sandbox", "st"}), "start stop");
        QCOMPARE(completions({"watch", "--until"}), "--until-caught-up");
        QCOMPARE(completions({"watch", "--format", "js"}), "jsonl");
    }
};

TUSK_TEST(WindowTest)
#include "window_test.moc"
