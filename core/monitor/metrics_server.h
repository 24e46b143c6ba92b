#pragma once

#include "protocol/base/result.h"

#include <QHostAddress>

#include <future>

namespace httplib {
class Server;
}

namespace Tusk {

struct ListenAddress
{
    /// Takes "ADDRESS:PORT", "[IPV6]:PORT", "localhost:PORT", and ":PORT" or "PORT" for loopback.
    static Result<ListenAddress> parse(const QString &text);

    QHostAddress address = QHostAddress::LocalHost;
    quint16 port = 9187;
};

/// Answers GET /metrics for as long as it lives.
class MetricsServer : public QObject
{
public:
    /// `text` is called on this object's thread.
    explicit MetricsServer(std::function<QByteArray()> text);
    ~MetricsServer() override;

    /// Gives the URL.
    Result<QString> listen(const ListenAddress &where);

private:
    std::unique_ptr<httplib::Server> m_http;
    std::future<bool> m_serving;
};

} // namespace Tusk
