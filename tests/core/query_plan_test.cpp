#include "core/query/query_plan.h"
#include "tests/support/test.h"

using namespace Tusk;

class QueryPlanTest : public QObject
{
    Q_OBJECT

    static QString outline(const QueryPlan &plan)
    {
        QStringList nodes;
        for (const PlanNode &node : plan.nodes)
            nodes.append(QString("%1<%2 %3%").arg(node.title).arg(node.parent).arg(qRound(node.share * 100)));
        return nodes.join(", ");
    }

private Q_SLOTS:
    void countsParallelLoopsOnce()
    {
        const QueryPlan plan = QueryPlan::parse({
            "Gather  (cost=0.00..9.00 rows=3 width=4) (actual time=1.0..100.0 rows=3 loops=1)",
            "  Workers Launched: 2",
            "  ->  Nested Loop  (cost=0.00..8.00 rows=1 width=4) (actual time=1.0..90.0 rows=1.00 loops=3)",
            "        ->  Parallel Seq Scan on a  (cost=0.00..1.00 rows=9 width=4) (actual time=1.0..20.0 rows=10 "
            "loops=3)",
            "              Filter: (n > 1)",
            "        ->  Index Scan on b  (cost=0.00..1.00 rows=1 width=4) (actual time=1.0..6.0 rows=0 loops=30)",
            "Execution Time: 101 ms",
        });
        QCOMPARE(outline(plan),
                 "Gather<-1 10%, Nested Loop<0 10%, Parallel Seq Scan on a<1 20%, Index Scan on b<1 60%");
        QCOMPARE(plan.nodes[2].details, {"Filter: (n > 1)"});
        QCOMPARE(plan.summary, {"Execution Time: 101 ms"});
    }

    void usesCostWhenNothingWasTimed()
    {
        const QueryPlan plan = QueryPlan::parse({
            "Sort  (cost=0.00..100.00 rows=3 width=4)",
            "  InitPlan 1",
            "    ->  Result  (cost=0.00..5.00 rows=1 width=4)",
            "  ->  Seq Scan on a  (cost=0.00..70.00 rows=3 width=4)",
        });
        QCOMPARE(outline(plan), "Sort<-1 25%, Result<0 5%, Seq Scan on a<0 70%");
    }
};

TUSK_TEST(QueryPlanTest)
#include "query_plan_test.moc"
