#pragma once

#include "core/query/query_plan.h"

#include <QTreeWidget>

namespace Tusk {

/// An EXPLAIN as a tree, with the costly nodes marked.
class PlanTree : public QTreeWidget
{
    Q_OBJECT

public:
    explicit PlanTree(QWidget *parent = nullptr);

    void setPlan(const QueryPlan &plan);

private:
    static void tint(QTreeWidgetItem &item);
};

} // namespace Tusk
