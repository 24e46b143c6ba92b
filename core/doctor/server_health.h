#pragma once

#include "core/schema/pairing.h"

namespace Tusk::Doctor {

/// A row of pg_stat_activity. Its query is not kept, since that may hold a secret.
struct Activity
{
    /// "pid 4711 (application report, role app, idle in transaction, transaction open for 3 min)".
    QString describe() const;
    /// Its application, or else its pid.
    QString label() const;

    qint64 pid = 0;
    QString user;
    QString application;
    QString database;
    QString type;
    QString state;
    QString waitEvent;
    QString xid;
    std::optional<qint64> xidAge;
    QString transactionStart;
    std::optional<double> transactionSeconds;
    QStringList channels; ///< That its last statement began to listen on.

    // While it waits for a lock.
    QList<qint64> blockers; ///< 0 is a prepared transaction.
    QString wantedMode;
    quint32 wantedTable = 0;
    QString wantedXid;
};

struct PreparedTransaction
{
    QString describe() const;

    QString gid;
    QString xid;
    qint64 xidAge = 0;
    double seconds = 0;
    QString owner;
    QString database;
    QStringList lockedTables; ///< OIDs.
};

/// A server at one moment, beyond what a Snapshot has.
struct ServerHealth
{
    static Result<ServerHealth> read(Connection &connection, const Snapshot &state, const Context &context);

    /// A numeric setting; in bytes if it is a size. None if the server lacks it, or hides it.
    std::optional<qint64> number(const QString &setting) const;
    const Activity *activityOf(std::optional<qint64> pid) const;

    QHash<QString, QString> settings;
    QList<Activity> activity;
    QList<PreparedTransaction> prepared; ///< The oldest first.
    std::optional<qint64> walFolderSize;

    bool isArchiverFailing = false;
    bool hasArchiveCommand = true;
    qint64 archiveFailures = 0;
    QString failedWal;
    std::optional<double> secondsSinceArchived;
};

} // namespace Tusk::Doctor
