#pragma once

namespace Tusk {

/// Writes the version of the settings' keys into their file, unless a newer Tuskscope has written its own.
void markSettingsVersion();

} // namespace Tusk
