#include "core/settings/preferences.h"

#include <QSettings>

namespace Tusk {
namespace {

Preferences &storedPreferences()
{
    static Preferences stored = [] {
        const QSettings settings;
        const Preferences usual;
        const qint64 pollMillis =
            settings.value("preferences/pollMillis", qint64(usual.pollInterval.count())).toLongLong();
        return Preferences{
            .showsUtc = settings.value("preferences/utc", usual.showsUtc).toBool(),
            .fontSize = std::clamp(settings.value("preferences/fontSize", usual.fontSize).toInt(), 7, 24),
            .captureLimit =
                std::max(settings.value("preferences/captureLimit", usual.captureLimit).toLongLong(), 1LL << 20),
            .pollInterval = std::chrono::milliseconds(std::max(pollMillis, 100LL))};
    }();
    return stored;
}

} // namespace

const Preferences &Preferences::current()
{
    return storedPreferences();
}

void Preferences::save() const
{
    storedPreferences() = *this;
    QSettings settings;
    settings.setValue("preferences/utc", showsUtc);
    settings.setValue("preferences/fontSize", fontSize);
    settings.setValue("preferences/captureLimit", captureLimit);
    settings.setValue("preferences/pollMillis", qint64(pollInterval.count()));
}

} // namespace Tusk
