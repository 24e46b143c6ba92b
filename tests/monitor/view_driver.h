#pragma once

#include "core/monitor/server_monitor.h"
#include "tests/monitor/replication_fixtures.h"
#include "tests/support/gui.h"
#include "ui/change/change_dialog.h"
#include "ui/monitor/grid.h"
#include "ui/shell/main_window.h"
#include "ui/shell/sidebar.h"
#include "ui/widgets/banner.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPointer>
#include <QPushButton>

namespace Tusk::Testing {

/// Works the window's replication views as a user would.
class ViewDriver : public QObject
{
protected:
    static void require(const std::function<bool()> &condition, const std::function<QString()> &complaint)
    {
        if (!QTest::qWaitFor(condition, 30'000))
            must(Status(fail(Error::Kind::TimedOut, complaint())));
    }

    ServerLink &addServer(const QString &name, const ConnectionConfig &config)
    {
        ServerLink &link = window.addServer(name, config);
        link.service<ServerMonitor>().setInterval(250ms);
        window.show();
        return link;
    }

    View *view() const { return window.currentView(); }
    ChangeDialog *dialog() const { return child<ChangeDialog>(view()); }
    QString banner(const QString &name) const { return child<Banner>(view(), name)->text(); }
    QString preview() const { return child<QPlainTextEdit>(dialog(), "sqlPreview")->toPlainText(); }

    QString gridText(const QString &name) const
    {
        const QAbstractItemModel *model = child<QAbstractItemView>(view(), name)->model();
        QString text;
        for (int row = 0; row < model->rowCount(); ++row)
            text += rowText(model, row) + '\n';
        return text;
    }

    QString badge(const ServerLink &server, const QString &viewName) const
    {
        for (const SidebarItem *item : child<Sidebar>(&window)->lines()) {
            if (item->server == &server && item->type && item->type->name == viewName)
                return item->data(0, Qt::AccessibleDescriptionRole).toString();
        }
        return {};
    }

    void select(const QString &grid, const QString &name) const
    {
        auto *table = child<QAbstractItemView>(view(), grid);
        const auto find = [&] {
            return table->model()->match(table->model()->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly);
        };
        require([&] { return table->isVisible() && !find().isEmpty(); }, [&] { return "No row " + name; });
        clickCell(table, find().first().row(), 1);
    }

    void type(const QString &field, const QString &text) const
    {
        auto *edit = child<QLineEdit>(view(), field);
        require([&] { return edit->isVisible() && edit->isEnabled(); },
                [&] { return "Cannot type in " + field + ": " + banner("problem"); });
        edit->selectAll();
        for (const QChar letter : text)
            QTest::sendKeyEvent(QTest::Click, edit, Qt::Key_unknown, QString(letter), Qt::NoModifier);
    }

    /// Types the name if one is given, applies the open dialog, and waits for it to close.
    void confirm(const QString &name = {}) const
    {
        const QPointer<ChangeDialog> open = dialog();
        const auto problem = [&] { return "The dialog says: " + banner("problem"); };
        auto *apply = child<QPushButton>(open, "apply");
        if (!name.isEmpty()) {
            type("typedName", name + 'x');
            require([&] { return !apply->isEnabled(); }, [] { return "The wrong name was taken"; });
            type("typedName", name);
        }
        require([&] { return apply->isEnabled(); }, problem);
        clickButton(open, "apply");
        require([&] { return open.isNull(); }, problem);
    }

    void cancel() const
    {
        const QPointer<ChangeDialog> open = dialog();
        clickButton(open, "Cancel");
        require([&] { return open.isNull(); }, [] { return "The dialog stays"; });
    }

    MainWindow window;
};

} // namespace Tusk::Testing
