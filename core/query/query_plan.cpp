#include "core/query/query_plan.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

PlanNode parsePlanNode(const QString &text)
{
    static const QRegularExpression estimate(R"(\s+\(cost=[\d.]+\.\.([\d.]+) rows=(\d+) width=\d+\))");
    static const QRegularExpression actual(R"(\s+\(actual (?:time=[\d.]+\.\.([\d.]+) )?rows=([\d.]+) loops=(\d+)\)$)");
    const auto number = [](const QRegularExpressionMatch &match, int group) {
        return match.capturedLength(group) ? std::optional(match.capturedView(group).toDouble()) : std::nullopt;
    };
    const QRegularExpressionMatch estimated = estimate.match(text);
    const QRegularExpressionMatch measured = actual.match(text);
    return {.title = QString(text).remove(actual).remove(estimate),
            .cost = number(estimated, 1),
            .expectedRows = number(estimated, 2),
            .milliseconds = number(measured, 1),
            .actualRows = number(measured, 2),
            .loops = number(measured, 3).value_or(0)};
}

void assignShares(QList<PlanNode> &nodes)
{
    const bool isTimed = !nodes.isEmpty() && nodes.first().milliseconds;
    QList<double> processes(nodes.size(), 1);
    for (qsizetype index = 0; index < nodes.size(); ++index) {
        PlanNode &node = nodes[index];
        PlanNode *parent = node.parent >= 0 ? &nodes[node.parent] : nullptr;
        if (parent) // Under a Gather, loops run side by side.
            processes[index] = parent->title.startsWith("Gather")
                                   ? std::max(1.0, node.loops / std::max(1.0, parent->loops))
                                   : processes[node.parent];
        if (node.milliseconds)
            *node.milliseconds *= node.loops / processes[index];
        node.share = (isTimed ? node.milliseconds : node.cost).value_or(0);
        if (parent)
            parent->share -= node.share;
    }
    double total = 0;
    for (PlanNode &node : nodes)
        total += node.share = std::max(node.share, 0.0);
    for (PlanNode &node : nodes)
        node.share = total > 0 ? node.share / total : 0;
}

} // namespace

QueryPlan QueryPlan::parse(const QStringList &lines)
{
    static const QRegularExpression firstCharacter(R"(\S)");
    QueryPlan plan;
    QList<std::pair<qsizetype, int>> open; // The nodes that a line may belong to, each after its indent.
    for (const QString &line : lines) {
        const qsizetype indent = line.indexOf(firstCharacter);
        const QString text = line.trimmed();
        while (!open.isEmpty() && open.last().first >= indent)
            open.removeLast();
        if (plan.nodes.isEmpty() || text.startsWith("->  ")) {
            PlanNode &node = plan.nodes.emplace_back(parsePlanNode(plan.nodes.isEmpty() ? text : text.mid(4)));
            node.parent = open.isEmpty() ? -1 : open.last().second;
            open.append({indent, int(plan.nodes.size() - 1)});
        } else {
            (open.isEmpty() ? plan.summary : plan.nodes[open.last().second].details).append(text);
        }
    }
    assignShares(plan.nodes);
    return plan;
}

} // namespace Tusk
