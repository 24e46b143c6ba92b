#include "core/catalog/publication.h"
#include "core/catalog/snapshot.h"
#include "core/catalog/table.h"
#include "tests/support/test_server.h"

using namespace Tusk;
using namespace Tusk::Testing;

class CatalogTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

private Q_SLOTS:
    void readsSlotsAndSubscriptions()
    {
        m_server.sql("SELECT pg_create_logical_replication_slot('idle', 'pgoutput')");
        m_server.sql("SELECT pg_create_physical_replication_slot('unreserved')");
        m_server.sql("CREATE SUBSCRIPTION \"My 'Sub\" CONNECTION '' PUBLICATION \"A,b\" WITH (connect = false)");
        const Snapshot snapshot = must(readSnapshot(*m_server.connect(), {}));
        QCOMPARE(snapshot.server.walLevel, "logical");
        QVERIFY(!snapshot.server.maxSlotWalKeepSize);
        QCOMPARE(snapshot.slot("idle")->plugin, "pgoutput");
        QCOMPARE(snapshot.slot("idle")->unconfirmed, 0);
        QVERIFY(!snapshot.slot("unreserved")->retained);
        QCOMPARE(snapshot.subscription("My 'Sub")->publications, QStringList{"A,b"});
        QCOMPARE(snapshot.subscription("My 'Sub")->tables, 0);
        QVERIFY(!missingRights(snapshot));
    }

    void namesTheGrantsThatShowTheRest()
    {
        m_server.sql("CREATE ROLE \"On Call\"");
        const ConnectionPtr connection = m_server.connect();
        must(connection->execute("SET ROLE \"On Call\"", {}));
        const Snapshot snapshot = must(readSnapshot(*connection, {}, CatalogRights{true, true, true, true, true}));
        QCOMPARE(snapshot.slots.size(), 2);
        QVERIFY(snapshot.subscriptions.first().oid != 0);
        const QString grants = missingRights(snapshot).value_or(Error()).fix;
        VERIFY_CONTAINS(grants, "GRANT pg_monitor TO \"On Call\"");
        m_server.sql(grants);
        QVERIFY(!missingRights(must(readSnapshot(*connection, {}))));
    }

    void readsTablesAndPublications()
    {
        m_server.sql("CREATE TABLE a (x int, y int, PRIMARY KEY (y, x)); CREATE TABLE b (x int PRIMARY KEY DEFERRABLE);"
                     "CREATE TABLE c (x int NOT NULL UNIQUE); ALTER TABLE c REPLICA IDENTITY USING INDEX c_x_key;"
                     "CREATE UNLOGGED TABLE d (); CREATE PUBLICATION p FOR TABLE a, c WITH (publish = 'delete')");
        const ConnectionPtr connection = m_server.connect();
        QStringList identities;
        for (const CatalogTable &table : must(readTables(*connection, {})))
            identities.append(table.identityText());
        QCOMPARE(identities, QStringList({"primary key (y, x)", "none", "index (x)"}));
        const Publication publication = must(readPublications(*connection, {})).first();
        QCOMPARE(publication.operations, QStringList{"delete"});
        QCOMPARE(publication.scopeText(), "2 tables");
    }
};

TUSK_TEST(CatalogTest)
#include "catalog_test.moc"
