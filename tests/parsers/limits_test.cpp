#include "core/filter/filter.h"
#include "core/sql/classify.h"
#include "core/value/value_forms.h"
#include "protocol/auth/scram.h"
#include "protocol/client/connection.h"
#include "protocol/client/password.h"
#include "protocol/wire/byte_writer.h"
#include "tests/support/test.h"

#include <QElapsedTimer>
#include <QFile>
#include <QTcpServer>
#include <QTcpSocket>

#include <sys/resource.h>
#include <unistd.h>

namespace Tusk::Testing {

/// The limits of docs/limits.md that guard a parser. Each test may map only a little more memory than it began with.
class LimitsTest : public QObject
{
    Q_OBJECT

    static constexpr rlim_t MemoryAllowance = 512 << 20;
    rlimit m_usualLimit = {};
    QElapsedTimer m_clock;

    static QByteArray headerClaiming(quint32 length) { return ByteWriter().byte('S').int32(length).body(); }

    /// The error of a query on a server that gives these answers, one for each request, and hangs up.
    static QString errorAfter(QByteArrayList answers)
    {
        QTcpServer mock;
        if (!mock.listen(QHostAddress::LocalHost))
            return mock.errorString();
        connect(&mock, &QTcpServer::newConnection, [&] {
            QTcpSocket *client = mock.nextPendingConnection();
            connect(client, &QTcpSocket::readyRead, [&answers, client] {
                client->skip(client->bytesAvailable());
                if (!answers.isEmpty())
                    client->write(answers.takeFirst());
                if (answers.isEmpty())
                    client->disconnectFromHost();
            });
        });
        const Context context = Context().within(20s);
        const Result<ConnectionPtr> connection = Connection::open(
            {.keywords = {{"host", "127.0.0.1"}, {"port", QString::number(mock.serverPort())}, {"sslmode", "disable"}}},
            context);
        return connection ? errorText((*connection)->execute("SELECT 1", context)) : errorText(connection);
    }

    static QString filterMistake(const QString &text)
    {
        const auto filter = Filter::parse(text);
        return filter ? QString() : filter.error().message;
    }

private Q_SLOTS:
    void init()
    {
        QFile sizes("/proc/self/statm");
        QVERIFY(sizes.open(QFile::ReadOnly));
        const rlim_t mapped = sizes.readAll().split(' ').first().toULongLong() * sysconf(_SC_PAGESIZE);
        QCOMPARE(getrlimit(RLIMIT_AS, &m_usualLimit), 0);
        const rlimit capped = {std::min(mapped + MemoryAllowance, m_usualLimit.rlim_cur), m_usualLimit.rlim_max};
        QCOMPARE(setrlimit(RLIMIT_AS, &capped), 0);
        m_clock.start();
    }

    void cleanup()
    {
        QCOMPARE(setrlimit(RLIMIT_AS, &m_usualLimit), 0);
        QVERIFY(!m_clock.hasExpired(20'000));
    }

    void messageSize()
    {
        const QByteArray authenticated = ByteWriter().int32(0).message('R');
        const QByteArray ready = authenticated + ByteWriter().byte('I').message('Z');
        VERIFY_CONTAINS(errorAfter({authenticated + headerClaiming((64 << 10) + 1)}), "from 4 to 65536");
        for (const quint32 length : {3U, FrameBuffer::MaxMessageSize + 1, UINT32_MAX})
            VERIFY_CONTAINS(errorAfter({ready, headerClaiming(length)}), "from 4 to 1073741824");
        VERIFY_CONTAINS(errorAfter({ready, headerClaiming(FrameBuffer::MaxMessageSize)}), "in the middle of a message");
    }

    void nesting()
    {
        const auto nested = [](int depth, char opening, const char *inner, char closing) {
            return QByteArray(depth, opening) + inner + QByteArray(depth, closing);
        };
        QCOMPARE(filterMistake(nested(99, '(', "xid = 1", ')')), "");
        VERIFY_CONTAINS(filterMistake(nested(101, '(', "xid = 1", ')')), "100 levels");
        VERIFY_CONTAINS(filterMistake(QString("not ").repeated(50'000) + "xid = 1"), "100 levels");
        VERIFY_CONTAINS(classifySql("SELECT " + nested(100'000, '(', "1", ')')).parseError, "more than 10,000");
        QVERIFY(ValueForms::of(nested(10, '[', "1", ']'), "json").tree);
        QVERIFY(!ValueForms::of(nested(100'000, '[', "1", ']'), "json").tree);
        QVERIFY(!ValueForms::of(nested(100'000, '{', "1", '}'), "integer[]").tree);
    }

    void filterLength()
    {
        const QString longest = QString("xid = 1").leftJustified(1'000'000);
        QCOMPARE(filterMistake(longest), "");
        VERIFY_CONTAINS(filterMistake(longest + ' '), "1000000 characters long");
    }

    void scramIterations()
    {
        ScramClient client("pencil", ScramClient::Binding::none(), "nonce");
        const QByteArray challenge = "r=nonce1,s=c2FsdA==,i=";
        for (const char *count : {"0", "-1", "10000001", "2147483647", "99999999999999999999"})
            VERIFY_CONTAINS(errorText(client.finalMessage(challenge + count)), "not from 1 to 10000000");
        must(client.finalMessage(challenge + "4096"));
        VERIFY_CONTAINS(errorText(client.finalMessage(challenge + "4096")), "second SCRAM challenge");
    }

    void onlyTheEndOfAPasswordCommandsComplaintsIsKept()
    {
        const QString error = errorText(findPassword({.passwordCommand = "seq 1000000 >&2; exit 1"}, {}));
        QVERIFY(error.endsWith("\n1000000") && error.size() < 3000);
    }
};

TUSK_TEST(LimitsTest)

} // namespace Tusk::Testing

#include "limits_test.moc"
