#pragma once

#include <QString>

namespace Tusk {

class MainWindow;

/// Shows the capture in a page of its own; or the page that has it already.
void openCaptureFile(MainWindow &window, const QString &path);

} // namespace Tusk
