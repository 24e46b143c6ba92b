#include "core/query/result_cache.h"
#include "tests/support/test_server.h"

namespace Tusk::Testing {

class CacheableTablesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void namesTheTablesOfAPlainSelect()
    {
        TestServer server;
        server.sql("CREATE TABLE parcel (id int)");
        const auto tables = must(cacheableTables(*server.connect(), "SELECT id FROM parcel", {}));
        QCOMPARE(tables.value_or(QStringList()), QStringList("public.parcel"));
    }
};

TUSK_TEST(CacheableTablesTest)

} // namespace Tusk::Testing

#include "cacheable_tables_test.moc"
