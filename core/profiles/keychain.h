#pragma once

#include "core/profiles/profile.h"
#include "protocol/base/result.h"

#include <QFuture>

/// A profile's passwords in the system's keychain. Call these on the main thread; none of them blocks.
namespace Tusk::Keychain {

/// The profile with its stored passwords filled in where it has none.
QFuture<Result<Profile>> fillIn(const Profile &profile);
/// Stores the passwords among the profile's keywords, beside those that are there.
QFuture<Status> store(const Profile &profile);
QFuture<Status> forget(const QString &profileId);

} // namespace Tusk::Keychain
