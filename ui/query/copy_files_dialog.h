#pragma once

#include "core/query/script.h"

class QWidget;

namespace Tusk {

/// Asks for a file for each COPY that needs one, then calls `proceed` with the script that names them.
/// With no such COPY it does so at once. The fields are named "copyFile1" and so on.
void askForCopyFiles(QWidget *parent, const Script &script, const std::function<void(const Script &)> &proceed);

} // namespace Tusk
