#include "tests/support/fault_proxy.h"

#include <QQueue>
#include <QRandomGenerator>
#include <QTcpServer>
#include <QTcpSocket>

#include <list>

namespace Tusk::Testing {

class FaultProxy::Relay : public QTcpServer
{
public:
    Relay(quint16 target, quint32 seed) : m_target(target), m_random(seed) {}

    quint16 start()
    {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, this, &Relay::accept);
        startTimer(2);
        return serverPort();
    }

    void cutAll()
    {
        cuts += m_links.empty() ? 0 : 1;
        m_links.clear();
    }

    Faults faults;
    std::atomic<int> cuts = 0;

private:
    static constexpr qint64 BufferSize = 64 << 10;

    struct Link
    {
        std::unique_ptr<QTcpSocket> client;
        std::unique_ptr<QTcpSocket> server;
        QQueue<std::pair<QDeadlineTimer, QByteArray>> delayed;
    };

    void accept()
    {
        while (QTcpSocket *client = nextPendingConnection()) {
            client->setParent(nullptr);
            client->setSocketOption(QTcpSocket::LowDelayOption, 1);
            const Link &link =
                m_links.emplace_back(Link{std::unique_ptr<QTcpSocket>(client), std::make_unique<QTcpSocket>()});
            link.server->setReadBufferSize(BufferSize);
            link.server->connectToHost(QHostAddress::LocalHost, m_target);
        }
    }

    void timerEvent(QTimerEvent *) override
    {
        if (!faults.isStalled)
            m_links.remove_if([this](Link &link) { return !relay(link); });
    }

    /// False once the link has ended.
    bool relay(Link &link)
    {
        if (link.client->bytesAvailable() > 0 && link.server->isWritable()) {
            link.server->write(link.client->readAll());
            link.server->flush();
        }
        if (link.client->state() == QTcpSocket::UnconnectedState)
            return false;
        if (link.server->bytesAvailable() > 0 && link.client->bytesToWrite() < BufferSize) {
            QByteArray bytes = link.server->readAll();
            if (faults.alter)
                faults.alter(bytes);
            link.delayed.enqueue({QDeadlineTimer(faults.delay), bytes});
        }
        while (!link.delayed.isEmpty() && link.delayed.head().first.hasExpired()) {
            if (!pass(link.delayed.dequeue().second, *link.client))
                return false;
        }
        return link.server->state() != QTcpSocket::UnconnectedState || link.server->bytesAvailable() > 0 ||
               !link.delayed.isEmpty() || link.client->bytesToWrite() > 0;
    }

    bool pass(QByteArrayView bytes, QTcpSocket &client)
    {
        const bool cuts = faults.cutAfter >= 0 && faults.cutAfter < bytes.size();
        if (cuts)
            bytes = bytes.first(faults.cutAfter);
        faults.cutAfter = cuts || faults.cutAfter < 0 ? -1 : faults.cutAfter - bytes.size();
        while (!bytes.isEmpty() && client.state() == QTcpSocket::ConnectedState) {
            const qsizetype size = faults.largestPiece > 0
                                       ? std::min<qsizetype>(m_random.bounded(faults.largestPiece) + 1, bytes.size())
                                       : bytes.size();
            client.write(bytes.data(), size);
            client.flush();
            bytes = bytes.sliced(size);
        }
        this->cuts += cuts ? 1 : 0;
        return !cuts;
    }

    quint16 m_target;
    QRandomGenerator m_random;
    std::list<Link> m_links;
};

FaultProxy::FaultProxy(TestServer &server, quint32 seed)
    : m_server(server), m_relay(new Relay(quint16(QUrl(server.uri()).port()), seed))
{
    m_relay->moveToThread(&m_thread);
    QObject::connect(&m_thread, &QThread::finished, m_relay, &QObject::deleteLater);
    m_thread.start();
    QMetaObject::invokeMethod(m_relay, [this] { m_port = m_relay->start(); }, Qt::BlockingQueuedConnection);
}

FaultProxy::~FaultProxy()
{
    m_thread.quit();
    m_thread.wait();
}

ConnectionConfig FaultProxy::config() const
{
    ConnectionConfig config = m_server.config();
    config.keywords.insert("port", QString::number(m_port));
    return config;
}

QString FaultProxy::uri() const
{
    QUrl url(m_server.uri());
    url.setPort(m_port);
    return url.toString(QUrl::FullyEncoded);
}

void FaultProxy::set(const Faults &faults)
{
    QMetaObject::invokeMethod(m_relay, [&] { m_relay->faults = faults; }, Qt::BlockingQueuedConnection);
}

void FaultProxy::cutAll()
{
    QMetaObject::invokeMethod(m_relay, [this] { m_relay->cutAll(); }, Qt::BlockingQueuedConnection);
}

int FaultProxy::cutCount() const
{
    return m_relay->cuts;
}

} // namespace Tusk::Testing
