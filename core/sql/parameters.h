#pragma once

#include <QList>
#include <QString>

namespace Tusk {

/// The numbers of the `$n` that want a value, which those in a function's body or a PREPARE do not.
QList<int> parametersIn(QStringView statement);

} // namespace Tusk
