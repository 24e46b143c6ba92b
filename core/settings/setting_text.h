#pragma once

#include "protocol/base/result.h"

#include <QMap>

// Names with values, as the user types them in a field.

namespace Tusk {

/// One `name = value` on each line, as in postgresql.conf.
QString formatSettingLines(const QMap<QString, QString> &settings);
Result<QMap<QString, QString>> parseSettingLines(const QString &text);

/// `name=value name="two words"`.
QString formatOptionPairs(const QMap<QString, QString> &options);
Result<QMap<QString, QString>> parseOptionPairs(const QString &text);

} // namespace Tusk
