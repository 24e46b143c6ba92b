#include "core/change/publication_changes.h"
#include "core/change/publication_sql.h"
#include "tests/support/test_server.h"

using namespace Tusk;
using namespace Tusk::Testing;

class PublicationCheckTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    Publication publicationOf(const QList<PublishedTable> &tables)
    {
        return {.name = "p", .tables = tables, .operations = publishableOperations(m_server.version() * 10000)};
    }
    Result<ChangePlan> plan(const PublicationEdit &edit) { return editPublication(edit)(*m_server.connect(), {}); }
    void apply(const ChangePlan &change) { must(applyChange(*m_server.connect(), change, {})); }
    Publication stored() { return must(readPublication(*m_server.connect(), "p", {})); }
    bool writesWork() { return m_server.connect()->execute("UPDATE s.t SET v = 2; DELETE FROM s.t", {}).has_value(); }

private Q_SLOTS:
    void init()
    {
        m_server.sql("DROP PUBLICATION IF EXISTS p, other; DROP SCHEMA IF EXISTS s CASCADE; CREATE SCHEMA s");
    }

    void agreesWithTheServer_data()
    {
        QTest::addColumn<int>("version");
        QTest::addColumn<QString>("setUp");
        QTest::addColumn<QString>("how");
        QTest::addColumn<QString>("reason");
        const QString keyless = "CREATE TABLE s.t (id int, v int);";
        const QString keyed = "CREATE TABLE s.t (id int PRIMARY KEY, v int);";
        const QString full = "ALTER TABLE s.t REPLICA IDENTITY FULL;";
        const QString parted = "CREATE TABLE s.t (id int NOT NULL, v int) PARTITION BY LIST (id);"
                               "CREATE TABLE s.leaf PARTITION OF s.t DEFAULT;";
        const QString leafKey = "ALTER TABLE s.leaf ADD PRIMARY KEY (id);";
        const QString generated = "CREATE TABLE s.t (id int, v int, g int GENERATED ALWAYS AS (id + 1) %1);" + full;
        const auto row = [](const char *name, int version, const QString &setUp, const QString &how,
                            const QString &reason) { QTest::newRow(name) << version << setUp << how << reason; };
        row("key", 10, keyed, "", "");
        row("no key", 10, keyless, "", "s.t has no replica identity");
        row("no key, inserts", 10, keyless, "inserts", "");
        row("no key, all tables", 10, keyless, "all", "no replica identity");
        row("no key, schema", 15, keyless, "schema", "no replica identity");
        row("full", 10, keyless + full, "", "");
        row("nothing", 10, keyed + "ALTER TABLE s.t REPLICA IDENTITY NOTHING", "", "no replica identity");
        row("deferrable key", 10, "CREATE TABLE s.t (id int PRIMARY KEY DEFERRABLE, v int)", "", "no replica identity");
        row("unused unique index", 10, "CREATE TABLE s.t (id int NOT NULL UNIQUE, v int)", "", "no replica identity");
        row("filter on key", 15, keyed, "where ID > 0 AND 'v' <> ''", "");
        row("filter off key", 15, keyed, "where id > 0 OR abs(t.v) = 1", "row filter on v");
        row("filter, full", 15, keyed + full, "where v > 0", "");
        row("list with key", 15, keyed, "columns id", "");
        row("list without key", 15, keyed, "columns v", "column list without id");
        row("list, full", 15, keyed + full, "columns id v", "FULL does not allow");
        row("keyless partition", 13, parted + full, "", "s.leaf has no replica identity");
        row("keyed partition", 13, parted + leafKey, "", "");
        row("root's filter", 15, parted + leafKey, "root where v > 0", "s.leaf has a row filter on v");
        row("generated, unpublished", 18, generated.arg("STORED"), "", "generated column g");
        row("generated, published", 18, generated.arg("STORED"), "generated", "");
        row("virtual", 18, generated.arg("VIRTUAL"), "generated", "generated column g");
    }

    /// The check refuses exactly when, with the same DDL run regardless, the server fails the application's writes.
    void agreesWithTheServer()
    {
        QFETCH(int, version);
        QFETCH(QString, setUp);
        QFETCH(QString, how);
        QFETCH(QString, reason);
        SKIP_BEFORE_VERSION(m_server, version);
        m_server.sql(setUp + "; INSERT INTO s.t (id, v) VALUES (1, 1)");
        Publication wanted = publicationOf(
            {{"s", "t", how.section("columns ", 1).split(' ', Qt::SkipEmptyParts), how.section("where ", 1)}});
        wanted.hasAllTables = how == "all";
        wanted.viaPartitionRoot = how.startsWith("root");
        wanted.hasGeneratedColumns = how == "generated";
        wanted.schemas = how == "schema" ? QStringList{"s"} : QStringList();
        wanted.tables.resize(how == "all" || how == "schema" ? 0 : 1);
        wanted.operations.resize(how == "inserts" ? 1 : wanted.operations.size());

        const Result<ChangePlan> checked = plan({.wanted = wanted});
        VERIFY_CONTAINS(errorText(checked), reason.isEmpty() ? "no error" : reason);
        apply(publicationPlan({}, wanted, m_server.version() * 10000));
        QCOMPARE(writesWork(), reason.isEmpty());

        if (!checked && !checked.error().fix.isEmpty()) {
            m_server.sql("DROP PUBLICATION p");
            apply(must(plan({.wanted = wanted, .mendsIdentities = true})));
            QVERIFY(writesWork());
        }
    }

    void refusesAColumnListBesideASchema()
    {
        SKIP_BEFORE_VERSION(m_server, 15);
        m_server.sql("CREATE TABLE s.t (id int PRIMARY KEY, v int)");
        Publication wanted = publicationOf({{"s", "t", {"id"}}});
        wanted.schemas = QStringList{"public"};
        VERIFY_CONTAINS(errorText(plan({.wanted = wanted})), "s.t cannot have a column list");
        QVERIFY(!applyChange(*m_server.connect(), publicationPlan({}, wanted, m_server.version() * 10000), {}));
    }

    void prefersAnIndexToFull()
    {
        m_server.sql("CREATE TABLE s.t (id int NOT NULL UNIQUE, v int UNIQUE)");
        QCOMPARE(plan({.wanted = publicationOf({{"s", "t"}})}).error().fix,
                 R"(ALTER TABLE "s"."t" REPLICA IDENTITY USING INDEX "t_id_key";)");
    }

    void anIdentityMustSuitOtherPublicationsToo()
    {
        m_server.sql("CREATE TABLE s.t (id int PRIMARY KEY, v int); CREATE PUBLICATION other FOR TABLE s.t");
        const qint64 oid = m_server.sql("SELECT 's.t'::regclass::oid").toLongLong();
        VERIFY_CONTAINS(
            errorText(plan({.wanted = publicationOf({}), .identities = {{oid, {CatalogTable::Identity::Nothing}}}})),
            "s.t has no replica identity");
    }

    void anOldFaultIsNamedButDoesNotBlockRepairs()
    {
        m_server.sql("CREATE TABLE s.t (v int); CREATE TABLE s.u (v int);"
                     "CREATE PUBLICATION p FOR TABLE s.t, s.u WITH (publish = 'update')");
        PublicationEdit edit{stored(), stored()};
        edit.wanted.tables.removeFirst();
        const ChangePlan repair = must(plan(edit));
        VERIFY_CONTAINS(repair.notes.join('\n'), "s.u has no replica identity");
        QVERIFY(repair.isDestructive());
        edit.wanted.operations.append("delete");
        VERIFY_CONTAINS(errorText(plan(edit)), "s.u has no replica identity");
        apply(repair);
        VERIFY_CONTAINS(errorText(plan(edit)), "changed or dropped meanwhile");
    }

    void aRowFilterIsOneExpression()
    {
        SKIP_BEFORE_VERSION(m_server, 15);
        m_server.sql("CREATE TABLE s.t (id int PRIMARY KEY, v int)");
        for (const QString &filter : QStringList{"true); DROP TABLE s.t; SELECT (1", "id > 0 -- big ones", "true) --",
                                                 "id >", QString(30'000, '('), "id" + QString("+1").repeated(9000)})
            VERIFY_CONTAINS(errorText(plan({.wanted = publicationOf({{"s", "t", {}, filter}})})), "row filter of s.t");
        VERIFY_CONTAINS(errorText(plan({.wanted = publicationOf({{"s", "t", {}, "idd = 1"}})})), "no column \"idd\"");
    }

    void givesUpOnALockAndChangesNothing()
    {
        m_server.sql("CREATE TABLE s.t (id int, v int)");
        const ChangePlan change = must(plan({.wanted = publicationOf({{"s", "t"}}), .mendsIdentities = true}));
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; SELECT FROM s.t", {}));
        const ConnectionPtr ours = m_server.connect();
        VERIFY_CONTAINS(errorText(applyChange(*ours, change, Context().within(30s))), "holds a lock");
        QVERIFY(must(readPublications(*ours, {})).isEmpty());
    }
};

TUSK_TEST(PublicationCheckTest)
#include "publication_check_test.moc"
