#pragma once

#include <QString>

namespace Tusk {

/// A value for reading: line breaks and tabs stay, and other controls and stray bytes become `\r`, `\x1b` and so on.
QString visibleText(QByteArrayView bytes);

} // namespace Tusk
