#include "core/monitor/metrics_server.h"

#include "protocol/base/context.h"

#include <QUrl>

#include <httplib.h>

namespace Tusk {

Result<ListenAddress> ListenAddress::parse(const QString &text)
{
    const QString host = text.trimmed().section(':', 0, -2).remove('[').remove(']');
    const bool isLoopback = !text.contains(':') || host.isEmpty() || host.toLower() == u"localhost";
    bool isPort = false;
    const ListenAddress where{isLoopback ? QHostAddress(QHostAddress::LocalHost) : QHostAddress(host),
                              text.section(':', -1).toUShort(&isPort)};
    if (!isPort || where.address.isNull())
        return fail(Error::Kind::Input, tr("\"%1\" is not an address and port such as 127.0.0.1:9187.").arg(text));
    return where;
}

MetricsServer::MetricsServer(std::function<QByteArray()> text) : m_http(std::make_unique<httplib::Server>())
{
    // Not the default, SO_REUSEPORT: two monitors would then share a port, and answer in turn.
    m_http->set_socket_options([](socket_t socket) {
        const int on = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    m_http->set_keep_alive_max_count(1).set_payload_max_length(0);
    m_http->Get("/metrics", [this, text = std::move(text)](const httplib::Request &, httplib::Response &response) {
        const auto task = std::make_shared<std::packaged_task<QByteArray()>>(text);
        std::future<QByteArray> answer = task->get_future();
        QMetaObject::invokeMethod(this, [task] { (*task)(); });
        if (answer.wait_for(5s) == std::future_status::ready)
            response.set_content(answer.get().toStdString(), "text/plain; version=0.0.4; charset=utf-8");
        else
            response.status = 503;
    });
}

MetricsServer::~MetricsServer()
{
    // A stop that comes before the server's loop has begun is lost.
    while (m_serving.valid() && !m_http->is_running() && m_serving.wait_for(1ms) == std::future_status::timeout) {
    }
    m_http->stop();
}

Result<QString> MetricsServer::listen(const ListenAddress &where)
{
    const std::string host = where.address.toString().toStdString();
    const int port = where.port == 0                          ? m_http->bind_to_any_port(host)
                     : m_http->bind_to_port(host, where.port) ? where.port
                                                              : -1;
    const int cause = errno;
    QUrl url("http:///metrics");
    url.setHost(where.address.toString());
    url.setPort(port < 0 ? where.port : port);
    if (port < 0)
        return fail(Error::Kind::Connection,
                    Tusk::tr("Cannot listen on %1: %2.").arg(url.authority(), qt_error_string(cause)));
    m_serving = std::async(std::launch::async, &httplib::Server::listen_after_bind, m_http.get());
    return url.toString();
}

} // namespace Tusk
