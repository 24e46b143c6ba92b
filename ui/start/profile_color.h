#pragma once

#include <QIcon>

namespace Tusk {

/// The colours that a profile can take, by title. The first is none.
QList<std::pair<QString, QString>> profileColors();
/// A dot of the colour; a ring for none.
QIcon profileDot(const QString &color);

} // namespace Tusk
