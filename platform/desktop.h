#pragma once

#include <QString>

namespace Tusk::Platform {

/// Shows plain text in a desktop notification, if the desktop has them. Returns at once.
void notifyDesktop(const QString &title, const QString &text);

/// Lets the window go before the calling thread when cores are short. QThread's priorities do nothing on Linux.
void yieldToWindow();

} // namespace Tusk::Platform
