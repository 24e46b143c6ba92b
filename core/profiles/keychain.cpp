#include "core/profiles/keychain.h"

#include "core/profiles/connection_string.h"
#include "core/server/worker.h"
#include "protocol/client/keywords.h"

#include <qt6keychain/keychain.h>

namespace Tusk::Keychain {
namespace {

const char *const ServiceName = "Tuskscope";

template <typename T>
class Pending
{
public:
    Pending() { m_promise->start(); }
    QFuture<T> future() const { return m_promise->future(); }
    void finish(const T &result) const
    {
        m_promise->addResult(result);
        m_promise->finish();
    }

private:
    std::shared_ptr<QPromise<T>> m_promise = std::make_shared<QPromise<T>>();
};

/// An entry that is not there is no failure.
void startJob(QKeychain::Job *job, const QString &profileId, const std::function<void(const Status &)> &done)
{
    job->setKey(profileId);
    QObject::connect(job, &QKeychain::Job::finished, job, [job, done] {
        const bool worked = job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound;
        done(worked ? Status()
                    : fail(Error::Kind::File, tr("The system keychain is not available: %1").arg(job->errorString()),
                           tr("Tuskscope asks for the password instead. ~/.pgpass and a password command work too.")));
    });
    job->start();
}

} // namespace

QFuture<Result<Profile>> fillIn(const Profile &profile)
{
    const Pending<Result<Profile>> pending;
    if (!profile.usesKeychain || profile.id.isEmpty()) {
        pending.finish(profile);
        return pending.future();
    }
    auto *job = new QKeychain::ReadPasswordJob(ServiceName);
    startJob(job, profile.id, [job, pending, profile](const Status &status) {
        Profile filled = profile;
        filled.keywords = parseConnectionString(job->textData()).value_or(Keywords());
        filled.keywords.insert(profile.keywords);
        pending.finish(status.transform([&] { return filled; }));
    });
    return pending.future();
}

QFuture<Status> store(const Profile &profile)
{
    const Pending<Status> pending;
    whenDone(fillIn(profile), QCoreApplication::instance(), [pending, profile](const Result<Profile> &filled) {
        auto *job = new QKeychain::WritePasswordJob(ServiceName);
        Keywords secrets = filled.value_or(profile).keywords;
        secrets.removeIf([](const auto &entry) { return !Keyword::isSecret(entry.key()); });
        job->setTextData(formatConnectionString(secrets));
        startJob(job, profile.id, [pending](const Status &status) { pending.finish(status); });
    });
    return pending.future();
}

QFuture<Status> forget(const QString &profileId)
{
    const Pending<Status> pending;
    startJob(new QKeychain::DeletePasswordJob(ServiceName), profileId,
             [pending](const Status &status) { pending.finish(status); });
    return pending.future();
}

} // namespace Tusk::Keychain
