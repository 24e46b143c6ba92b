#include "core/settings/settings_version.h"

#include <QSettings>

namespace Tusk {

void markSettingsVersion()
{
    constexpr int SettingsVersion = 1;
    QSettings settings;
    if (settings.value("version").toInt() < SettingsVersion)
        settings.setValue("version", SettingsVersion);
}

} // namespace Tusk
