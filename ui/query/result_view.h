#pragma once

#include "core/query/row_tools.h"
#include "core/server/worker.h"

#include <QWidget>

class QLineEdit;
class QMenu;
class QStackedWidget;
class QTabWidget;

namespace Tusk {

class Banner;
class ColumnDetails;
class PlanTree;
class ResultCache;
class ResultGrid;
class ValueViewer;

/// One result's rows, with sorting, finding, copying and exporting, which all run off the GUI thread.
class ResultView : public QWidget
{
    Q_OBJECT

public:
    enum class Progress { Arriving, Complete, CutShort };

    explicit ResultView(ResultCache &cache, QWidget *parent = nullptr);

    /// Call it again as rows arrive. With `keepsOrder`, new rows are sorted as the old ones were.
    void showRows(const RowStorePtr &rows, Progress progress, bool keepsOrder);
    /// The controls, for the owner to place.
    QWidget *tools() const { return m_tools; }

private:
    QWidget *createTools();
    QMenu *createMenu();
    void offerPages();
    void showPlanOrGrid();
    void showDetails();
    void sort();
    void findNext();
    void copy(TableFormat format);
    void copyCurrentValue();
    void exportTo(TableFormat format, const QString &filter);

    /// Runs one job at a time, ending the one before. If it takes a while, `doing` shows with a way to cancel.
    template <typename Job, typename Handler>
    void runJob(const QString &doing, const Job &job, const Handler &handler);
    void stopJob();

    RowStorePtr m_rows; ///< In the server's order.
    Progress m_progress = Progress::Complete;
    Worker m_worker;
    Worker m_exporter; ///< Apart, so that the next result does not end an export.
    CancelToken m_job;
    CancelToken m_valueRead;
    bool m_isSorting = false;

    Banner *m_banner;
    ResultGrid *m_grid;
    PlanTree *m_plan;
    QStackedWidget *m_body;
    QTabWidget *m_details;
    ValueViewer *m_value;
    ColumnDetails *m_columns;
    QWidget *m_tools = nullptr;
    QLineEdit *m_find = nullptr;
    QAction *m_showsTree = nullptr;
    QAction *m_showsDetails = nullptr;
    QMap<int, QWidget *> m_pageButtons; ///< By step.
    QWidget *m_treeButton = nullptr;
};

} // namespace Tusk
