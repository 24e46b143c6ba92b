#pragma once

#include <QString>

#include <functional>
#include <optional>

namespace Tusk::Platform {

/// The name of the account that this process runs as.
QString userName();
QString userName(uint id);

/// Whether only its owner may use the file. With `rootMayShare`, a file of root's may be read by its group too.
bool isPrivateFile(const QString &path, bool rootMayShare = false);

/// Reads a line from the terminal without showing it. Empty if there is no terminal, or once `interrupted` holds.
std::optional<QString> askSecret(const QString &prompt, const std::function<bool()> &interrupted);

} // namespace Tusk::Platform
