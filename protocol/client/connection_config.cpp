#include "protocol/client/connection_config.h"

#include "platform/account.h"
#include "platform/sockets.h"

namespace Tusk {

QString ConnectionConfig::value(const char *keyword, const QString &otherwise) const
{
    const QString found = keywords.value(keyword);
    return found.isEmpty() ? otherwise : found;
}

QString ConnectionConfig::host() const
{
    return value("host", value("hostaddr", sshDestination.isEmpty() ? Platform::defaultSocketFolder() : "localhost"));
}

QString ConnectionConfig::user() const
{
    const QString given = value("user");
    return given.isEmpty() ? Platform::userName() : given;
}

Result<QList<ConnectionConfig>> ConnectionConfig::eachHost() const
{
    const QStringList hosts = value("host").split(',');
    const QStringList addresses = value("hostaddr").split(',');
    const QStringList ports = value("port").split(',');
    const bool hasAddresses = !value("hostaddr").isEmpty();
    const qsizetype count = hasAddresses ? addresses.size() : hosts.size();
    if (!value("host").isEmpty() && hosts.size() != count)
        return fail(Error::Kind::Input, tr("There are %1 hosts but %2 hostaddr values.").arg(hosts.size()).arg(count),
                    tr("Give one address for each host."));
    if (ports.size() != 1 && ports.size() != count)
        return fail(Error::Kind::Input, tr("There are %1 ports for %2 hosts.").arg(ports.size()).arg(count),
                    tr("Give one port for all, or one for each."));

    QList<ConnectionConfig> each(count, *this);
    for (qsizetype index = 0; index < count; ++index) {
        const QString port = ports.value(index, ports.first()).trimmed();
        if (!port.isEmpty() && port.toUShort() == 0)
            return fail(Error::Kind::Input, tr("The port \"%1\" is not a number from 1 to 65535.").arg(port));
        each[index].keywords.insert(
            {{"host", hosts.value(index)}, {"hostaddr", addresses.value(index)}, {"port", port}});
        each[index].keywords.removeIf([](const auto &entry) { return entry.value().isEmpty(); });
    }
    return each;
}

ConnectionConfig ConnectionConfig::withDatabase(const QString &name) const
{
    ConnectionConfig other = *this;
    other.keywords["dbname"] = name;
    return other;
}

QString ConnectionConfig::label() const
{
    QStringList servers;
    for (const ConnectionConfig &one : eachHost().value_or(QList{*this}))
        servers.append(
            QString(one.host().contains(':') ? "[%1]:%2" : "%1:%2").arg(one.host(), QString::number(one.port())));
    const QString label = servers.join(',') + '/' + database();
    return sshDestination.isEmpty() ? label : tr("%1 via %2").arg(label, sshDestination);
}

} // namespace Tusk
