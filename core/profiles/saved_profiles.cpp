#include "core/profiles/saved_profiles.h"

#include "core/profiles/resolve.h"

namespace Tusk {

QThreadPool *profileThread()
{
    static QThreadPool pool;
    pool.setMaxThreadCount(1);
    return &pool;
}

Result<QList<ListedProfile>> listProfiles(const ProfileStore &store)
{
    TUSK_TRY(profiles, store.all());
    QList<ListedProfile> listed;
    for (const Profile &profile : std::as_const(profiles)) {
        const Result<ResolvedConnection> resolved = resolveProfile(profile);
        listed.append({profile, resolved ? resolved->config.label() : resolved.error().message});
    }
    return listed;
}

Result<EditedProfile> saveEditedProfile(const ProfileStore &store, Profile edited)
{
    TUSK_TRY(resolved, resolveProfile(edited));
    const Profile before = store.findOrEmpty(edited.id);
    edited.channels = before.channels; // A view may have changed them since the form was filled.
    if (edited.name.isEmpty())
        edited.name = resolved.config.label();
    TUSK_TRY(after, store.save(edited));
    return EditedProfile{before, after};
}

Result<Profile> duplicateProfile(const ProfileStore &store, const QString &id)
{
    TUSK_TRY(original, store.findById(id));
    // The copy is most often pointed at another server, which must not get this one's password.
    Profile copy = original;
    copy.id.clear();
    copy.usesKeychain = false;
    copy.name = tr("%1 copy").arg(original.name);
    for (int number = 2; store.findByName(copy.name); ++number)
        copy.name = tr("%1 copy %2").arg(original.name, QString::number(number));
    return store.save(copy);
}

} // namespace Tusk
