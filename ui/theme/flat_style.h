#pragma once

#include "ui/theme/theme.h"

#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace Tusk {

/// What a style sheet cannot change in Fusion's look and feel.
class FlatStyle : public QProxyStyle
{
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    int pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const override
    {
        constexpr int HeaderPadding = 6; // A cell's text is indented by one more than this margin.
        return metric == PM_FocusFrameHMargin ? HeaderPadding - 1 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    /// Asked when a button is made, which is before it has the style sheet.
    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *returned) const override
    {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, returned);
    }

    /// Also asked before the style sheet.
    QIcon standardIcon(StandardPixmap icon, const QStyleOption *option, const QWidget *widget) const override
    {
        return icon == SP_LineEditClearButton ? themedIcon("close", Tone::Muted)
                                              : QProxyStyle::standardIcon(icon, option, widget);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override
    {
        switch (element) {
        case PE_FrameFocusRect: return drawFocus(*option, *painter);
        case PE_IndicatorArrowLeft: return drawChevron(*option, *painter, 90);
        case PE_IndicatorArrowRight: return drawChevron(*option, *painter, -90);
        case PE_IndicatorHeaderArrow: {
            const auto sorting = static_cast<const QStyleOptionHeader *>(option)->sortIndicator;
            return drawChevron(*option, *painter, sorting == QStyleOptionHeader::SortUp ? 180 : 0);
        }
        case PE_IndicatorBranch:
            if (option->state.testFlag(State_Children))
                drawChevron(*option, *painter, option->state.testFlag(State_Open) ? 0 : -90);
            return;
        default: QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
    }

private:
    static void drawFocus(const QStyleOption &option, QPainter &painter)
    {
        if (!option.state.testFlag(State_KeyboardFocusChange))
            return;
        painter.save();
        painter.setPen(Theme::color(Tone::Accent));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(option.rect.adjusted(0, 0, -1, -1));
        painter.restore();
    }

    /// At no degrees it points down.
    static void drawChevron(const QStyleOption &option, QPainter &painter, int degrees)
    {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(QRectF(option.rect).center());
        painter.rotate(degrees);
        const Tone tone = option.state.testFlag(State_Enabled) ? Tone::Muted : Tone::Border;
        painter.setPen(QPen(Theme::color(tone), 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(QPolygonF{{-3.2, -1.6}, {0, 1.6}, {3.2, -1.6}});
        painter.restore();
    }
};

} // namespace Tusk
