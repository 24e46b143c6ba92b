#include "tests/shell/user_at_window.h"
#include "tests/support/console_driver.h"
#include "tests/support/test_server.h"

#include <QAction>
#include <QMenuBar>
#include <QPlainTextEdit>

namespace Tusk::Testing {

class ShortcutsTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

private Q_SLOTS:
    /// Qt runs neither of two actions that claim the same keys.
    void noViewClaimsTheKeysOfAMenuEntry()
    {
        UserAtWindow user;
        QHash<QKeySequence, QString> menuKeys;
        for (const QAction *title : user.window.menuBar()->actions()) {
            for (const QAction *entry : title->menu()->actions())
                menuKeys.insert(entry->shortcut(), entry->text());
        }
        ServerLink &server = user.window.addServer("orders", m_server.config());
        QStringList clashes;
        for (const QString &name : ViewType::names()) {
            for (const QAction *action : user.window.openView(server, {name})->findChildren<QAction *>()) {
                for (const QKeySequence &keys : action->shortcuts()) {
                    if (menuKeys.contains(keys))
                        clashes.append(QString("%1: %2, and %3").arg(keys.toString(), action->text(), menuKeys[keys]));
                }
            }
        }
        QCOMPARE(clashes.join("; "), "");
    }

    /// Ctrl+End stands in for Ctrl+E, which a field claims only under some desktops' key schemes.
    void aShortcutComesBeforeAFieldsOwnKeys()
    {
        UserAtWindow user;
        int runs = 0;
        user.window.addAction("Follow", Qt::CTRL | Qt::Key_End, &user.window, [&runs] { ++runs; });
        auto *line = new QLineEdit("text", &user.window);
        line->show();
        line->setFocus();
        line->setCursorPosition(0);
        user.press(Qt::Key_End);
        QCOMPARE(runs, 1);
        QCOMPARE(line->cursorPosition(), 0);
        user.press(Qt::Key_A);
        QCOMPARE(line->selectedText(), "text");

        auto *lines = new QPlainTextEdit("one\ntwo", &user.window);
        lines->show();
        lines->setFocus();
        user.press(Qt::Key_End);
        QCOMPARE(runs, 1);
        QVERIFY(lines->textCursor().atEnd());
    }

    void aShortcutComesBeforeTheSqlEditorsOwnKeys()
    {
        const ConsoleDriver console(m_server.config());
        SqlEditor &editor = console.editor();
        editor.setText("one\ntwo");
        editor.setCursorPosition(1, 0);
        editor.setFocus();
        QTest::keyClick(&editor, Qt::Key_T, Qt::ControlModifier);
        QCOMPARE(editor.text(), "one\ntwo");
        QVERIFY(&console.editor() != &editor);
    }

    void theConsolesKeysOpenAnSqlFile()
    {
        UserAtWindow user;
        View *console = user.window.openView(user.window.addServer("orders", m_server.config()), {"query"});
        console->setFocus();
        for (const QAction *action : console->actions()) {
            if (action->text() == "Open SQL file")
                QTest::keySequence(user.window.focusWidget(), action->shortcut());
        }
        QVERIFY(console->findChild<QFileDialog *>());
    }
};

TUSK_TEST(ShortcutsTest)

} // namespace Tusk::Testing

#include "shortcuts_test.moc"
