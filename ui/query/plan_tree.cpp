#include "ui/query/plan_tree.h"

#include "core/text/units.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>

namespace Tusk {

enum PlanColumn { PlanTitle, PlanShare, PlanTime, PlanCost, PlanRows, PlanExpectedRows, PlanLoops, PlanDetails };

PlanTree::PlanTree(QWidget *parent) : QTreeWidget(parent)
{
    setObjectName("plan");
    setAccessibleName(tr("Plan"));
    setUniformRowHeights(true);
    setHeaderLabels({tr("Node"), {}, tr("Time"), tr("Cost"), tr("Rows"), tr("Expected"), tr("Loops"), tr("Details")});
    for (int column = PlanShare; column < PlanDetails; ++column)
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    offerActionsAsMenu(this);
    setCopyHandler(this, [this] {
        if (const QTreeWidgetItem *node = currentItem())
            QApplication::clipboard()->setText((node->text(PlanTitle) + '\n' + node->text(PlanDetails)).trimmed());
    });
    connect(&Theme::instance(), &Theme::changed, this, [this] {
        for (QTreeWidgetItemIterator item(this); *item; ++item)
            tint(**item);
    });
}

void PlanTree::tint(QTreeWidgetItem &item)
{
    item.setForeground(PlanDetails, Theme::color(Tone::Muted));
    for (int column = 0; column <= PlanDetails && !item.icon(PlanTitle).isNull(); ++column)
        item.setBackground(column, Theme::wash(Tone::Warning));
}

void PlanTree::setPlan(const QueryPlan &plan)
{
    const auto count = [](const std::optional<double> &amount) {
        return amount ? formatCount(qRound64(*amount)) : QString();
    };
    clear();
    QList<QTreeWidgetItem *> items;
    for (const PlanNode &node : plan.nodes) {
        auto *item = new QTreeWidgetItem({node.title, QString("%1%").arg(qRound(node.share * 100)),
                                          node.milliseconds ? formatSeconds(*node.milliseconds / 1000) : QString(),
                                          count(node.cost), count(node.actualRows), count(node.expectedRows),
                                          node.actualRows ? count(node.loops) : QString(), node.details.join(" · ")});
        item->setSizeHint(PlanShare, {0, Theme::rowHeight()});
        item->setToolTip(PlanDetails, plainTooltip(node.details.join('\n')));
        for (int column = PlanShare; column < PlanDetails; ++column)
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        if (node.isCostly()) {
            item->setIcon(PlanTitle, themedIcon("warning", Tone::Warning));
            item->setData(PlanTitle, Qt::AccessibleDescriptionRole, tr("Costly"));
        }
        tint(*item);
        items.value(node.parent, invisibleRootItem())->addChild(item);
        items.append(item);
    }
    for (const QString &line : plan.summary)
        (new QTreeWidgetItem(this, {line}))->setFirstColumnSpanned(true);

    const PlanNode root = plan.nodes.value(0);
    headerItem()->setText(PlanShare, root.milliseconds ? tr("Own time") : tr("Own cost"));
    setColumnHidden(PlanTime, !root.milliseconds);
    setColumnHidden(PlanRows, !root.actualRows);
    setColumnHidden(PlanLoops, !root.actualRows);
    expandAll();
}

} // namespace Tusk
