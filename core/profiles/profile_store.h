#pragma once

#include "core/profiles/profile.h"
#include "protocol/base/result.h"

namespace Tusk {

/// The saved connections, in one JSON file. Every call reads it afresh, so several programs can share it.
class ProfileStore
{
public:
    static constexpr int Version = 1;

    explicit ProfileStore(QString path = usualPath()) : m_path(std::move(path)) {}
    static QString usualPath();
    static QString newId();

    /// Sorted by name.
    Result<QList<Profile>> all() const;
    Result<Profile> findByName(const QString &name) const;
    Result<Profile> findById(const QString &id) const;
    Profile findOrEmpty(const QString &id) const { return findById(id).value_or(Profile()); }

    /// Adds the profile, or replaces the one with its id. Returns it with its id. Names must differ.
    Result<Profile> save(Profile profile) const;
    Status update(const QString &id, const std::function<void(Profile &)> &change) const;
    Status remove(const QString &id) const;

private:
    Status rewrite(const std::function<Status(QList<Profile> &)> &change) const;

    QString m_path;
};

} // namespace Tusk
