#include "core/sandbox/sandbox_subscriber.h"
#include "tests/support/test_server.h"

#include <QFileInfo>

namespace Tusk::Testing {

class SandboxSubscriberTest : public QObject
{
    Q_OBJECT

    static SandboxOptions optionsOf(const TestServer &server)
    {
        return {.password = server.config().keywords["password"], .port = server.config().port()};
    }

private Q_SLOTS:
    void leavesOutATableWhoseKeyIsDeferrable()
    {
        TestServer publisher;
        TestServer subscriber;
        publisher.sql("CREATE TABLE parcel (id int PRIMARY KEY); CREATE TABLE seat (id int PRIMARY KEY DEFERRABLE)");
        const Cluster cluster{QFileInfo(subscriber.sandbox().dataFolder()).path(), subscriber.sandbox().installation()};
        must(replicateTables(optionsOf(publisher), optionsOf(subscriber), cluster, Context().within(60s)));
        QCOMPARE(publisher.sql("SELECT tablename FROM pg_publication_tables"), "parcel");
    }
};

TUSK_TEST(SandboxSubscriberTest)

} // namespace Tusk::Testing

#include "sandbox_subscriber_test.moc"
