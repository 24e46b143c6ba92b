#pragma once

#include "core/sandbox/sandbox.h"

namespace Tusk {

/// The folder of one private server, with its data and its log, and the running of PostgreSQL's programs on it.
struct Cluster
{
    QString folder;
    Installation installation;

    QString dataFolder() const { return folder + "/data"; }
    QString logFile() const { return folder + "/server.log"; }

    Status initialize(const SandboxOptions &options, const Context &context) const;
    /// Replaces the settings given before. They go on top of ours for logical replication on loopback.
    Status configure(const QMap<QString, QString> &settings) const;

    /// Starts a program whose output goes to the log. `password` is for a client program.
    std::unique_ptr<QProcess> launch(const QString &program, const QStringList &arguments, Platform::Lifetime lifetime,
                                     const QString &password = {}) const;
    /// Runs a program to its end. `failed` is the message if it does not succeed.
    Status run(const QString &program, const QStringList &arguments, const QString &failed, const Context &context,
               const QString &password = {}) const;
    /// An error that quotes the end of the log.
    Error failure(const QString &what) const;
};

Status waitForExit(const QProcess &process, const Context &context);
/// Makes the database that `config` names, unless it is there.
Status ensureDatabase(const ConnectionConfig &config, const Context &context);
/// The last lines of a log, up to 256 kB.
QString readLogTail(const QString &path);

} // namespace Tusk
