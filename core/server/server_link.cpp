#include "core/server/server_link.h"

#include "core/profiles/saved_profiles.h"

#include <QTimer>

namespace Tusk {

ServerLink::ServerLink(QString name, ConnectionConfig config, Profile profile, QObject *parent)
    : QObject(parent), m_name(std::move(name)), m_config(std::move(config)), m_profile(std::move(profile)),
      m_session(m_config), m_pool(m_config, m_profile.poolSize, m_profile.poolIdleTimeout)
{
    probe();
}

QFuture<Status> ServerLink::updateProfile(const std::function<void(Profile &)> &change)
{
    change(m_profile);
    return withProfiles([id = m_profile.id, change](const ProfileStore &store) {
        return id.isEmpty() ? Status() : store.update(id, change);
    });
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
