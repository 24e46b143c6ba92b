#pragma once

#include "core/sandbox/cluster.h"

namespace Tusk {

/// What a sandbox's folder remembers between starts.
struct SandboxRecord
{
    SandboxOptions server;
    quint16 subscriberPort = 0; ///< 0 for no subscriber.

    bool operator==(const SandboxRecord &) const = default;
    std::optional<SandboxOptions> subscriber() const;
};

/// The files of a sandbox that outlives the program. Its record is what marks a folder as one that we made.
class SandboxFolder
{
public:
    explicit SandboxFolder(const QString &path);

    const QString &path() const { return m_path; }
    QString connectionFile() const { return m_path + "/connection.yml"; }
    Cluster primary(const SandboxRecord &record = {}) const;
    Cluster subscriber(const SandboxRecord &record = {}) const;

    /// Empty for a folder that is empty or not there; fails for one that holds something else.
    Result<std::optional<SandboxRecord>> read() const;
    Status write(const SandboxRecord &record) const;
    /// Deletes the servers' folders, and nothing that the user put beside them.
    Status removeClusters() const;

private:
    QString recordFile() const { return m_path + "/tuskscope-sandbox.json"; }
    Status openToServer() const;

    QString m_path;
};

/// Fails if the file is there and is not one that writeConnectionFile() wrote.
Status checkConnectionFileIsOurs(const QString &path);
/// The YAML that --config reads, for its owner alone.
Status writeConnectionFile(const QString &path, const SandboxOptions &server);

} // namespace Tusk
