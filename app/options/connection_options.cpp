#include "app/options/connection_options.h"

#include <QUrl>

namespace Tusk {

void ConnectionOptions::declare(Arguments &arguments)
{
    arguments.option("-d,--dbname", m_connection, tr("URI or database name")).valueName("CONN");
    arguments.option("-h,--host", m_host, tr("Server host"));
    arguments.option("-p,--port", m_port, tr("Server port"));
    arguments.option("-U,--username", m_user, tr("Role to connect as"));
    arguments.flag("--read-only", m_readOnly, tr("Refuse every change to the server"));
}

bool ConnectionOptions::isGiven() const
{
    return !(m_connection + m_host + m_port + m_user).isEmpty();
}

Result<ConnectionConfig> ConnectionOptions::resolve() const
{
    const QUrl uri(m_connection.contains("://") ? m_connection : QString());
    ConnectionConfig config{.readOnly = m_readOnly};
    const auto takeFirst = [&config](const char *keyword, QStringList values) {
        values.removeAll(QString());
        if (!values.isEmpty())
            config.keywords.insert(keyword, values.first());
    };
    takeFirst("host", {uri.host(), m_host, qEnvironmentVariable("PGHOST")});
    takeFirst("port",
              {uri.port() > 0 ? QString::number(uri.port()) : QString(), m_port, qEnvironmentVariable("PGPORT")});
    takeFirst("user", {uri.userName(), m_user, qEnvironmentVariable("PGUSER"), qEnvironmentVariable("USER")});
    takeFirst("password", {uri.password(), qEnvironmentVariable("PGPASSWORD")});
    takeFirst("dbname", {uri.isEmpty() ? m_connection : uri.path().mid(1), qEnvironmentVariable("PGDATABASE")});
    return config;
}

} // namespace Tusk
