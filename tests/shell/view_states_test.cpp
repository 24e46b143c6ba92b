#include "tests/shell/user_at_window.h"
#include "tests/support/fault_proxy.h"

namespace Tusk::Testing {

/// No view that waits for a server, or is refused by it, passes for the view of a server with nothing on it.
class ViewStatesTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    static QString statesOf(const View *view)
    {
        QStringList texts;
        for (const StateStack *states : view->findChildren<StateStack *>())
            texts.append(states->isVisible() ? states->stateText() : QString());
        for (const Banner *banner : view->findChildren<Banner *>())
            texts.append(banner->isVisible() ? banner->text() : QString());
        return texts.join('\n').trimmed();
    }

    static QString serverStatus(const UserAtWindow &user)
    {
        return child<QLabel>(&user.window, "serverStatus")->text();
    }

    static void addViews()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("readsAtOnce");
        for (const QString &name : ViewType::names())
            QTest::newRow(qPrintable(name)) << name << !QStringList{"changes", "notifications", "query"}.contains(name);
    }

private Q_SLOTS:
    void whileTheServerIsSilent_data() { addViews(); }
    void whileTheServerIsSilent()
    {
        QFETCH(QString, name);
        QFETCH(bool, readsAtOnce);
        FaultProxy proxy(m_server);
        proxy.set({.isStalled = true});
        UserAtWindow user;
        const View *view = user.window.openView(user.window.addServer("orders", proxy.config()), {name});
        screenshot(&user.window, name + "-loading");
        QCOMPARE(serverStatus(user), "Connecting…");
        if (readsAtOnce)
            QVERIFY2(statesOf(view).contains(QRegularExpression("^(Connecting|Examining)")),
                     qPrintable(statesOf(view)));
    }

    void whenTheServerRefuses_data() { addViews(); }
    void whenTheServerRefuses()
    {
        QFETCH(QString, name);
        QFETCH(bool, readsAtOnce);
        ConnectionConfig config = m_server.config();
        config.keywords["dbname"] = "misspelt";
        UserAtWindow user;
        const View *view = user.window.openView(user.window.addServer("orders", config), {name});
        EVENTUALLY_CONTAINS(serverStatus(user), "misspelt");
        QCOMPARE(child<QLabel>(&user.window, "serverStatus")->property("look"), "danger");
        if (readsAtOnce)
            EVENTUALLY_CONTAINS(statesOf(view), "misspelt");
        screenshot(&user.window, name + "-refused");
    }
};

TUSK_TEST(ViewStatesTest)

} // namespace Tusk::Testing

#include "view_states_test.moc"
