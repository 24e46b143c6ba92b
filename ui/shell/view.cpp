#include "ui/shell/view.h"

namespace Tusk {

void View::setStatus(const QString &text)
{
    if (std::exchange(m_status, text) != text)
        Q_EMIT statusChanged();
}

std::map<int, ViewType> &ViewType::all()
{
    static std::map<int, ViewType> types;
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
