#include "ui/theme/theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace Tusk {
namespace {

class TintedSvgEngine : public QIconEngine
{
public:
    TintedSvgEngine(QString name, Tone tone) : m_name(std::move(name)), m_tone(tone) {}

    QIconEngine *clone() const override { return new TintedSvgEngine(m_name, m_tone); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State) override
    {
        const bool disabled = mode == QIcon::Disabled;
        const QString color = Theme::color(disabled ? Tone::Muted : m_tone).name();
        const QString key =
            QString("%1 %2 %3 %4 %5").arg(m_name, color).arg(size.width()).arg(size.height()).arg(int(disabled));
        QPixmap image;
        QFile file(":/icons/" + m_name + ".svg");
        if (QPixmapCache::find(key, &image) || !file.open(QFile::ReadOnly))
            return image;
        image = QPixmap(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        painter.setOpacity(disabled ? 0.45 : 1);
        QSvgRenderer drawing(file.readAll().replace("currentColor", color.toLatin1()));
        drawing.setAspectRatioMode(Qt::KeepAspectRatio);
        drawing.render(&painter);
        painter.end();
        QPixmapCache::insert(key, image);
        return image;
    }

private:
    QString m_name;
    Tone m_tone;
};

} // namespace

QIcon themedIcon(const QString &name, Tone tone)
{
    return QIcon(new TintedSvgEngine(name, tone));
}

} // namespace Tusk
