#pragma once

#include "core/monitor/tracker.h"

#include <QHostAddress>
#include <QHttpServer>

namespace Tusk {

/// Prometheus's text format, for servers by name. One that is down is null, and has no figures, not even stale ones.
/// An unknown figure is left out.
QByteArray prometheusText(const QMap<QString, const Observation *> &servers);

struct ListenAddress
{
    /// Takes "ADDRESS:PORT", "[IPV6]:PORT", "localhost:PORT", and ":PORT" or "PORT" for loopback.
    static Result<ListenAddress> parse(const QString &text);

    QHostAddress address = QHostAddress::LocalHost;
    quint16 port = 9187;
};

/// Answers GET /metrics, and gives its URL.
Result<QString> serveMetrics(QHttpServer &server, const ListenAddress &where, std::function<QByteArray()> text);

} // namespace Tusk
