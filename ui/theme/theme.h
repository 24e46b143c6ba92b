#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QObject>

namespace Tusk {

/// The spacing scale, in pixels.
namespace Space {
constexpr int Tiny = 4;
constexpr int Small = 8;
constexpr int Medium = 12;
constexpr int Large = 16;
constexpr int Huge = 24;
} // namespace Space

/// A colour by its meaning. Ask for it when painting, so that a change of theme needs no more than a repaint.
enum class Tone { Text, Muted, Accent, Good, Warning, Danger, Special, Window, Surface, Raised, Border, Selection };

/// The palette, fonts and style sheet. Widgets opt in to a look with setLook(); resources/theme/style.qss has them.
class Theme : public QObject
{
    Q_OBJECT

public:
    enum class Mode { System, Light, Dark };

    static Theme &instance();

    void apply(Mode mode);
    void applySaved();
    void save() const;
    Mode mode() const { return m_mode; }
    bool isDark() const { return m_dark; }

    static QColor color(Tone tone);
    /// The tone as a faint background.
    static QColor wash(Tone tone);
    /// Distinct colours for the lines of a chart.
    static QColor seriesColor(int index);
    static QFont monospace();
    /// The height of a table's row.
    static int rowHeight();

Q_SIGNALS:
    void changed();

private:
    Theme();

    Mode m_mode = Mode::System;
    bool m_dark = false;
    bool m_systemIsDark;
};

/// resources/icons/NAME.svg, drawn in the tone of whichever theme is current.
QIcon themedIcon(const QString &name, Tone tone = Tone::Text);

/// Looks: "title", "heading", "muted" (labels); "primary", "danger" (buttons); "toolbar", "card" (frames).
void setLook(QWidget *widget, const char *look);

} // namespace Tusk
