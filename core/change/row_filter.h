#pragma once

#include "protocol/base/result.h"

#include <QStringList>

namespace Tusk {

/// The columns that a publication's row filter reads. Fails unless the text is one SQL expression and no more.
Result<QStringList> rowFilterColumns(const QString &filter);

} // namespace Tusk
