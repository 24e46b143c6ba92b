#pragma once

#include "core/query/console_files.h"
#include "ui/shell/view.h"

#include <QTimer>

class QTabWidget;

namespace Tusk {

class ConsoleTab;

/// The query console. The link argument `sql` opens a tab with that text, and does not run it.
class QueryView : public View
{
    Q_OBJECT

public:
    explicit QueryView(ServerLink &server);
    ~QueryView() override;

    void open(const QVariantMap &arguments) override;
    QString lossOnClose() const override;

    ConsoleTab *currentTab() const;

private:
    QWidget *createTools();
    QList<ConsoleTab *> tabs() const;
    ConsoleTab *addTab();
    ConsoleTab *blankTab();
    void restoreTabs(const Result<QList<SavedTab>> &saved);
    void saveTabs();
    void load(ConsoleTab *tab, const QString &path);
    void save(ConsoleTab *tab, const QString &path);
    void saveAs(ConsoleTab *tab);
    void closeTab(int index);
    void updateTitles();

    ServerLink &m_server;
    Worker m_files;
    std::optional<SavedTabs> m_savedTabs; ///< Empty until they have been read.
    QTimer m_savePause;
    QTabWidget *m_tabs;
};

} // namespace Tusk
