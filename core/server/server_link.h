#pragma once

#include "core/profiles/profile.h"
#include "core/server/session_pool.h"

namespace Tusk {

/// A server as the window knows it: its settings, whether it answers, and a session for short catalog work.
/// Long or stateful work takes a Session or Worker of its own.
class ServerLink : public QObject
{
    Q_OBJECT

public:
    enum class State { Connecting, Connected, Lost };

    ServerLink(QString name, ConnectionConfig config, Profile profile = {}, QObject *parent = nullptr);

    const QString &name() const { return m_name; }
    const ConnectionConfig &config() const { return m_config; }
    Session &session() { return m_session; }
    /// For independent reads that should not wait for one another.
    SessionPool &pool() { return m_pool; }

    const Profile &profile() const { return m_profile; }
    /// Changes the profile, and stores the change if the connection is a saved one.
    QFuture<Status> updateProfile(const std::function<void(Profile &)> &change);

    State state() const { return m_state; }
    /// Why the state is Lost.
    const Error &error() const { return m_error; }
    /// As server_version_num; 0 until first connected.
    int serverVersion() const { return m_serverVersion; }
    /// As of the last time it was connected.
    const LinkSecurity &security() const { return m_security; }
    /// Tries again after an error that will not pass by itself.
    void retry();

    /// The one `Service(ServerLink &)` that all views of this server share, made on first use.
    template <typename Service>
    Service &service()
    {
        auto *found = findChild<Service *>(QString(), Qt::FindDirectChildrenOnly);
        if (!found) {
            found = new Service(*this);
            found->setParent(this);
        }
        return *found;
    }

Q_SIGNALS:
    void stateChanged();

private:
    void probe();

    QString m_name;
    ConnectionConfig m_config;
    Profile m_profile;
    Session m_session;
    SessionPool m_pool;
    LinkSecurity m_security;
    bool m_isProbing = false;
    State m_state = State::Connecting;
    Error m_error;
    int m_serverVersion = 0;
};

} // namespace Tusk
