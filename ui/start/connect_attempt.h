#pragma once

#include "core/profiles/link_report.h"
#include "core/profiles/resolve.h"
#include "core/server/worker.h"

namespace Tusk {

/// One try at reaching a server from the window: reads the keychain, connects on a thread of its own, and asks for
/// the password in a dialog if that is what is missing. Deleting it cancels it.
class ConnectAttempt : public QObject
{
    Q_OBJECT

public:
    ConnectAttempt(ConnectionRequest request, QWidget *parent);

    /// Whether a password that was asked for goes to the keychain.
    bool keepsPassword() const { return m_typedPassword && m_remembers; }

Q_SIGNALS:
    /// The config holds the password that worked.
    void succeeded(const Tusk::ConnectionConfig &config, const Tusk::LinkReport &report);
    void failed(const Tusk::Error &error);

private:
    void tryToConnect(ConnectionConfig config);
    void askForPassword(const ConnectionConfig &config, const Error &cause);

    ConnectionRequest m_request;
    QWidget *m_window;
    Worker m_worker;
    QString m_keychainProblem;
    std::optional<QString> m_typedPassword;
    bool m_remembers = false;
};

} // namespace Tusk
