#pragma once

#include "core/doctor/finding.h"
#include "core/server/server_link.h"

#include <QTimer>

namespace Tusk::Doctor {

/// A ServerLink service that keeps the cheap findings current, for badges and Overview.
class Checkup : public QObject
{
    Q_OBJECT

public:
    explicit Checkup(ServerLink &server);

    /// Errors and warnings that are no symptoms, the worst first. Empty while the server does not answer.
    const Findings &findings() const { return m_findings; }
    void refresh();

Q_SIGNALS:
    void updated();

private:
    ServerLink &m_server;
    Findings m_findings;
    QTimer m_next;
    bool m_isBusy = false;
    bool m_isWantedAgain = false;
};

} // namespace Tusk::Doctor
