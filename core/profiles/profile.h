#pragma once

#include <QMap>
#include <QStringList>

#include <chrono>

namespace Tusk {

using Keywords = QMap<QString, QString>;

/// A saved connection, and what we remember about its server.
struct Profile
{
    static constexpr int LargestPool = 32;

    bool operator==(const Profile &) const = default;

    QString id; ///< Empty until it is saved.
    QString name;
    QString color; ///< As #rrggbb; empty for none.
    /// By libpq's keywords. Passwords among them are never stored.
    Keywords keywords;
    bool readOnly = false;
    bool usesKeychain = false;
    QString sshDestination;
    QString passwordCommand;
    int poolSize = 3;
    std::chrono::seconds poolIdleTimeout{60};

    QStringList channels;      ///< To listen to.
    qint64 walVolumeBytes = 0; ///< The size of the disk that holds WAL; 0 if unknown.
};

} // namespace Tusk
