#pragma once

#include "core/sandbox/installation.h"
#include "platform/process.h"
#include "protocol/client/connection.h"

#include <QTemporaryDir>

namespace Tusk {

struct Cluster;

struct SandboxOptions
{
    QString binFolder; ///< See Installation::find().
    QString user = "postgres";
    QString password; ///< Generated if empty.
    QString database = "postgres";
    QString encoding = "UTF8";
    quint16 port = 0; ///< A free one if 0.
    QMap<QString, QString> settings;

    bool operator==(const SandboxOptions &) const = default;
    ConnectionConfig config() const;
    /// With the password.
    QString uri() const;
};

/// A private PostgreSQL on loopback, ready for logical replication, in a temporary folder.
/// It stops with this object, and with the thread that started it even after kill -9.
class Sandbox
{
public:
    enum class Shutdown { Fast, Immediate };

    static Result<std::unique_ptr<Sandbox>> create(SandboxOptions options, const Context &context);
    ~Sandbox();

    /// Starts it again, on the same port, and waits until it takes connections.
    Status start(const Context &context);
    Status stop(Shutdown mode, const Context &context);

    ConnectionConfig config() const;
    /// With the password.
    QString uri() const;
    const Installation &installation() const { return m_installation; }
    QString dataFolder() const { return m_folder.filePath("data"); }
    QString logFile() const { return m_folder.filePath("server.log"); }

private:
    Sandbox(SandboxOptions options, Installation installation);
    Cluster cluster() const;

    SandboxOptions m_options;
    Installation m_installation;
    QTemporaryDir m_folder;
    std::unique_ptr<QProcess> m_process;
};

/// A loopback port that nothing listens on just now.
quint16 freeLoopbackPort();
QString generatePassword();

} // namespace Tusk
