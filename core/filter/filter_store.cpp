#include "core/filter/filter_store.h"

#include <QSettings>

namespace Tusk::FilterStore {

constexpr auto HistoryKey = "filters/history";
constexpr auto SavedKey = "filters/saved";

QStringList history()
{
    return QSettings().value(HistoryKey).toStringList();
}

void remember(const QString &filter)
{
    constexpr qsizetype MostKept = 15;
    QStringList filters = history();
    filters.removeAll(filter);
    filters.prepend(filter);
    QSettings().setValue(HistoryKey, filters.mid(0, MostKept));
}

void forgetHistory()
{
    QSettings().remove(HistoryKey);
}

QMap<QString, QString> saved()
{
    QMap<QString, QString> filters;
    const QVariantMap stored = QSettings().value(SavedKey).toMap();
    for (const auto &[name, filter] : stored.asKeyValueRange())
        filters.insert(name, filter.toString());
    return filters;
}

void save(const QString &name, const QString &filter)
{
    QVariantMap stored = QSettings().value(SavedKey).toMap();
    if (filter.isEmpty())
        stored.remove(name);
    else
        stored.insert(name, filter);
    QSettings().setValue(SavedKey, stored);
}

} // namespace Tusk::FilterStore
