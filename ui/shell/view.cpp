#include "ui/shell/view.h"

#include <QAbstractItemView>
#include <QFile>

namespace Tusk {

void View::setStatus(const QString &text)
{
    if (std::exchange(m_status, text) != text)
        Q_EMIT statusChanged();
}

void View::takeFocus()
{
    const auto isUsable = [](const QWidget *part) {
        return part && part->isVisible() && part->isEnabled() && (part->focusPolicy() & Qt::TabFocus);
    };
    QWidget *proxy = focusProxy();
    while (proxy && proxy->focusProxy())
        proxy = proxy->focusProxy();
    QWidgetList candidates = {proxy};
    for (QAbstractItemView *list : findChildren<QAbstractItemView *>())
        candidates.append(list);
    candidates += findChildren<QWidget *>();
    if (const auto found = std::ranges::find_if(candidates, isUsable); found != candidates.end())
        (*found)->setFocus(Qt::ShortcutFocusReason);
}

QString ViewType::icon() const
{
    return QFile::exists(QString(":/icons/%1.svg").arg(name)) ? name : "ring";
}

std::multimap<int, ViewType> &ViewType::all()
{
    static std::multimap<int, ViewType> types;
    return types;
}

QStringList ViewType::names()
{
    QStringList names;
    for (const auto &[order, type] : all())
        names.append(type.name);
    return names;
}

} // namespace Tusk
