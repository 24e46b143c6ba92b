#pragma once

#include <QString>

namespace Tusk::Platform {

/// Shows plain text in a desktop notification, if the desktop has them. Returns at once.
void notifyDesktop(const QString &title, const QString &text);

} // namespace Tusk::Platform
