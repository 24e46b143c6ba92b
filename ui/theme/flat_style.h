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
        if (element != PE_FrameFocusRect) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        } else if (option->state.testFlag(State_KeyboardFocusChange)) {
            painter->save();
            painter->setPen(Theme::color(Tone::Accent));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

} // namespace Tusk
