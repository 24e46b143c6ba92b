#include "core/server/server_link.h"

#include "core/profiles/profile_store.h"

#include <QTimer>

namespace Tusk {
namespace {

Profile profileFor(const QString &name, const ConnectionConfig &config)
{
    const Profile unsaved{.name = name, .readOnly = config.readOnly};
    return config.profileId.isEmpty() ? unsaved : ProfileStore().findById(config.profileId).value_or(unsaved);
}

} // namespace

ServerLink::ServerLink(QString name, ConnectionConfig config, QObject *parent)
    : QObject(parent), m_name(std::move(name)), m_config(std::move(config)), m_profile(profileFor(m_name, m_config)),
      m_session(m_config), m_pool(m_config, m_profile.poolSize, m_profile.poolIdleTimeout)
{
    probe();
}

Status ServerLink::updateProfile(const std::function<void(Profile &)> &change)
{
    change(m_profile);
    return m_profile.id.isEmpty() ? Status() : ProfileStore().update(m_profile.id, change);
}

void ServerLink::retry()
{
    if (!m_isProbing)
        probe();
}

void ServerLink::probe()
{
    using Facts = std::pair<int, LinkSecurity>;
    const auto ask = [](Connection &connection, const Context &) -> Result<Facts> {
        return Facts(connection.serverVersion(), connection.security());
    };
    m_isProbing = true;
    whenDone(m_session.run(ask), this, [this](const Result<Facts> &facts) {
        const auto before = std::tuple(m_state, m_serverVersion, m_security, m_error.message);
        m_state = facts ? State::Connected : State::Lost;
        m_error = facts ? Error() : facts.error();
        if (facts)
            std::tie(m_serverVersion, m_security) = *facts;
        m_isProbing = facts || m_error.isTransient() || m_error.kind == Error::Kind::TimedOut;
        if (m_isProbing) // SSH servers ban an address that connects too often.
            QTimer::singleShot(facts || m_config.sshDestination.isEmpty() ? 2s : 15s, this, &ServerLink::probe);
        if (before != std::tie(m_state, m_serverVersion, m_security, m_error.message))
            Q_EMIT stateChanged();
    });
}

} // namespace Tusk
