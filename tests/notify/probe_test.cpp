#include "core/notify/probe.h"
#include "tests/support/fault_proxy.h"
#include "tests/support/pooler.h"

namespace Tusk::Testing {

class ProbeTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

private Q_SLOTS:
    void passesDirectly()
    {
        const Delivery delivery = must(probeDelivery(m_server.config(), {}));
        QCOMPARE(delivery.outcome, Delivery::Outcome::Arrived);
        QVERIFY(delivery.seconds > 0);
    }

    void passesThroughASessionPooler()
    {
        const Pooler pooler(m_server, "session");
        QCOMPARE(must(probeDelivery(pooler.config(), {})).outcome, Delivery::Outcome::Arrived);
    }

    void failsThroughATransactionPoolerAndLeavesNoListenThere()
    {
        const Pooler pooler(m_server, "transaction");
        const Delivery delivery = must(probeDelivery(pooler.config(), {}));
        QCOMPARE(delivery.outcome, Delivery::Outcome::Pooled);
        VERIFY_CONTAINS(errorText(delivery.status()), "transaction pooler");
        const ConnectionPtr next = must(Connection::open(pooler.config(), {}));
        QVERIFY(must(next->query("SELECT pg_listening_channels()", {})).rows.isEmpty());
    }

    void failsWhenTheRouteLosesIt()
    {
        FaultProxy proxy(m_server);
        proxy.set({.alter = [](QByteArray &bytes) { bytes.replace("tuskscope_probe_", "somebody_elses__"); }});
        QCOMPARE(must(probeDelivery(proxy.config(), {})).outcome, Delivery::Outcome::Lost);
    }

    void sendsNothingWhenReadOnly()
    {
        ConnectionConfig config = m_server.config();
        config.readOnly = true;
        VERIFY_CONTAINS(errorText(probeDelivery(config, {})), "read-only");
    }
};

TUSK_TEST(ProbeTest)

} // namespace Tusk::Testing

#include "probe_test.moc"
