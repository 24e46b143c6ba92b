#pragma once

#include <QStringList>

#include <optional>

namespace Tusk {

struct PlanNode
{
    int parent = -1;
    QString title;
    QStringList details;
    std::optional<double> cost;
    std::optional<double> expectedRows;
    std::optional<double> milliseconds; ///< Of all its loops, as time on the clock.
    std::optional<double> actualRows;   ///< In one loop.
    double loops = 0;
    /// Its own part of the plan's time, or else of its cost, without its children's. From 0 to 1.
    double share = 0;

    bool isCostly() const { return share >= 0.25; }
};

/// The output of EXPLAIN in its text format, taken apart.
struct QueryPlan
{
    static QueryPlan parse(const QStringList &lines);

    QList<PlanNode> nodes; ///< Parents come before their children.
    QStringList summary;   ///< Such as "Execution Time: 3 ms".
};

} // namespace Tusk
