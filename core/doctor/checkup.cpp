#include "core/doctor/checkup.h"

#include "core/doctor/doctor.h"

#include <QElapsedTimer>

namespace Tusk::Doctor {

Checkup::Checkup(ServerLink &server) : m_server(server)
{
    m_next.setSingleShot(true);
    connect(&m_next, &QTimer::timeout, this, &Checkup::refresh);
    connect(&server, &ServerLink::stateChanged, this, &Checkup::refresh);
    refresh();
}

void Checkup::refresh()
{
    if (m_server.state() != ServerLink::State::Connected) {
        m_findings.clear();
        Q_EMIT updated();
        return;
    }
    m_isWantedAgain = std::exchange(m_isBusy, true);
    if (m_isWantedAgain)
        return;
    QElapsedTimer clock;
    clock.start();
    const auto check = [](Connection &connection, const Context &context) {
        return quickFindings(connection, context.within(30s));
    };
    whenDone(m_server.pool().run(check), this, [this, clock](const Result<Findings> &found) {
        m_isBusy = false;
        m_findings = m_server.state() == ServerLink::State::Connected ? found.value_or(Findings()) : Findings();
        m_findings.removeIf(
            [](const Finding &each) { return each.severity == Severity::Info || !each.causedBy.isEmpty(); });
        // A database with very many tables is asked less often.
        m_next.start(m_isWantedAgain ? 0ms
                                     : std::clamp<std::chrono::milliseconds>(1ms * clock.elapsed() * 300, 30s, 10min));
        Q_EMIT updated();
    });
}

} // namespace Tusk::Doctor
