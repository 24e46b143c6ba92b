#pragma once

#include <QStringList>

namespace Tusk::RecentCaptures {

/// The latest first.
QStringList paths();
void add(const QString &path);
void clear();

} // namespace Tusk::RecentCaptures
