#include "core/settings/recent_captures.h"

#include <QFileInfo>
#include <QSettings>

namespace Tusk::RecentCaptures {

constexpr auto PathsKey = "captures/recent";

QStringList paths()
{
    return QSettings().value(PathsKey).toStringList();
}

void add(const QString &path)
{
    constexpr qsizetype MostPaths = 10;
    QStringList all = QStringList(QFileInfo(path).absoluteFilePath()) + paths();
    all.removeDuplicates();
    QSettings().setValue(PathsKey, all.mid(0, MostPaths));
}

void clear()
{
    QSettings().remove(PathsKey);
}

} // namespace Tusk::RecentCaptures
