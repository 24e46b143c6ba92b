#pragma once

#include "tests/support/files.h"
#include "tests/support/gui.h"
#include "ui/query/console_tab.h"
#include "ui/query/query_view.h"
#include "ui/query/sql_editor.h"
#include "ui/shell/main_window.h"

#include <QStandardPaths>
#include <QTableView>

namespace Tusk::Testing {

/// A window with the query console open, and the things that a user does to it.
class ConsoleDriver
{
public:
    explicit ConsoleDriver(const ConnectionConfig &config);

    ConsoleTab &tab() const { return *view->currentTab(); }
    SqlEditor &editor() const { return tab().editor(); }
    QTableView *grid() const { return child<QTableView>(&tab(), "grid"); }
    template <typename Widget>
    Widget *part(const QString &name = {}) const
    {
        return child<Widget>(&tab(), name);
    }

    /// Puts the script in the editor and presses F5.
    void start(const QString &script) const;
    void waitUntilDone() const;
    /// Runs the script to its end, and returns rows().
    QString run(const QString &script) const;
    /// Picks an entry of any menu in the view by its text.
    void choose(const QString &entry) const;
    /// Answers the file dialog that is open.
    void chooseFile(const QString &path) const;

    /// The grid as lines, with cells joined by "|".
    QString rows() const;
    QString resultTabs() const;
    QString messages() const;
    /// The text of the banner with this name; empty while it is hidden.
    QString banner(const QString &name = "problem") const;
    QString label(const QString &name) const;

    MainWindow window;
    ServerLink &server;
    QueryView *view;
};

} // namespace Tusk::Testing
