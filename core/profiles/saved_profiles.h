#pragma once

#include "core/profiles/profile_store.h"

#include <QtConcurrentRun>

/// What the window does with saved connections.
namespace Tusk {

QThreadPool *profileThread();

/// Runs `task(store)` in the background, after those given before it. A write waits for a lock and for the disk, and a
/// home folder may be on the network.
template <typename Task>
auto withProfiles(Task task)
{
    return QtConcurrent::run(profileThread(), std::move(task), ProfileStore());
}

struct ListedProfile
{
    bool operator==(const ListedProfile &) const = default;

    Profile profile;
    QString target; ///< Where it leads, or why that cannot be told.
};

struct EditedProfile
{
    Profile before;
    Profile after;
};

Result<QList<ListedProfile>> listProfiles(const ProfileStore &store);
/// Saves what a form holds. One with no name is named for its server.
Result<EditedProfile> saveEditedProfile(const ProfileStore &store, Profile edited);
Result<Profile> duplicateProfile(const ProfileStore &store, const QString &id);

} // namespace Tusk
