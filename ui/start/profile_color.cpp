#include "ui/start/profile_color.h"

#include "protocol/base/result.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace Tusk {

QList<std::pair<QString, QString>> profileColors()
{
    return {{tr("No colour"), ""},    {tr("Red"), "#e5484d"},  {tr("Orange"), "#f08c1a"},
            {tr("Green"), "#30a46c"}, {tr("Blue"), "#3b82f6"}, {tr("Purple"), "#8e4ec6"}};
}

QIcon profileDot(const QString &color)
{
    if (color.isEmpty())
        return themedIcon("ring", Tone::Muted);
    QPixmap dot(64, 64);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(color));
    painter.drawEllipse(dot.rect().adjusted(10, 10, -10, -10));
    return dot;
}

} // namespace Tusk
