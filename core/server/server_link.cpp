#include "core/server/server_link.h"

#include <QTimer>

namespace Tusk {

ServerLink::ServerLink(QString name, ConnectionConfig config, QObject *parent)
    : QObject(parent), m_name(std::move(name)), m_config(std::move(config)), m_session(m_config)
{
    probe();
}

void ServerLink::probe()
{
    const auto askVersion = [](Connection &connection, const Context &) -> Result<int> {
        return connection.serverVersion();
    };
    whenDone(m_session.run(askVersion), this, [this](const Result<int> &version) {
        const State state = version ? State::Connected : State::Lost;
        m_error = version ? Error() : version.error();
        m_serverVersion = version.value_or(m_serverVersion);
        if (std::exchange(m_state, state) != state)
            Q_EMIT stateChanged();
        if (version || m_error.isTransient() || m_error.kind == Error::Kind::TimedOut)
            QTimer::singleShot(2s, this, &ServerLink::probe);
    });
}

} // namespace Tusk
