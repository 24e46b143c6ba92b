#pragma once

#include <QString>

namespace Tusk::Testing {

/// Empty if it cannot be read.
QByteArray readFile(const QString &path);
void writeFile(const QString &path, const QByteArray &bytes);

} // namespace Tusk::Testing
