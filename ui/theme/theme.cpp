#include "ui/theme/theme.h"

#include "core/settings/preferences.h"
#include "ui/theme/flat_style.h"
#include "ui/theme/style_sheet.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QSettings>
#include <QStyle>
#include <QWidget>

#include <array>

namespace Tusk {
namespace {

struct Swatch
{
    const char *name;
    QRgb light;
    QRgb dark;
};

// In the order of Tone.
constexpr std::array<Swatch, 12> Swatches = {{
    {"text", 0x1c2330, 0xe3e7ee},
    {"muted", 0x636e80, 0x939daf},
    {"accent", 0x2563d9, 0x6ea3ff},
    {"good", 0x147a46, 0x55c98c},
    {"warning", 0x9c5d00, 0xe8b04f},
    {"danger", 0xc42f35, 0xff8080},
    {"special", 0x7a45c7, 0xbd9cf7},
    {"window", 0xf3f5f8, 0x14171d},
    {"surface", 0xffffff, 0x1b1f27},
    {"raised", 0xe9edf3, 0x272d38},
    {"border", 0xd7dce5, 0x323947},
    {"selection", 0xdbe7fc, 0x26395c},
}};

QPalette themedPalette()
{
    QPalette palette(Theme::color(Tone::Raised), Theme::color(Tone::Window));
    const std::pair<QPalette::ColorRole, Tone> roles[] = {{QPalette::Base, Tone::Surface},
                                                          {QPalette::AlternateBase, Tone::Window},
                                                          {QPalette::Highlight, Tone::Selection},
                                                          {QPalette::Link, Tone::Accent},
                                                          {QPalette::PlaceholderText, Tone::Muted},
                                                          {QPalette::ToolTipBase, Tone::Raised},
                                                          {QPalette::Mid, Tone::Border}};
    for (const auto &[role, tone] : roles)
        palette.setColor(role, Theme::color(tone));
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::HighlightedText,
                            QPalette::ToolTipText}) {
        palette.setColor(role, Theme::color(Tone::Text));
        palette.setColor(QPalette::Disabled, role, Theme::color(Tone::Muted));
    }
    return palette;
}

QString themedStyleSheet()
{
    QFile file(":/theme/style.qss");
    QString sheet = file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    for (size_t tone = 0; tone < Swatches.size(); ++tone)
        sheet.replace('@' + QString(Swatches[tone].name), Theme::color(Tone(tone)).name());
    return sheet;
}

} // namespace

Theme::Theme() : m_systemIsDark(QApplication::palette().window().color().lightness() < 128)
{
    QApplication::setStyle(new FlatStyle);
    QFont font = QApplication::font();
    font.setFamilies({"Inter", font.family()});
    font.setPointSizeF(Preferences::current().fontSize - 0.5); // Inter runs large.
    // Loading Inter's shaping tables stalls the window at each new size, and its ligatures turn "->" into an arrow.
    font.setStyleStrategy(QFont::PreferNoShaping);
    QApplication::setFont(font);
}

Theme &Theme::instance()
{
    static Theme theme;
    return theme;
}

void Theme::apply(Mode mode)
{
    m_mode = mode;
    m_dark = mode == Mode::System ? m_systemIsDark : mode == Mode::Dark;
    QApplication::setPalette(themedPalette());
    Q_EMIT changed();
}

void Theme::applySaved()
{
    apply(Mode(std::clamp(QSettings().value("appearance/theme").toInt(), 0, int(Mode::Dark))));
}

void Theme::save() const
{
    QSettings().setValue("appearance/theme", int(m_mode));
}

QColor Theme::color(Tone tone)
{
    const Swatch &swatch = Swatches.at(size_t(tone));
    return {instance().m_dark ? swatch.dark : swatch.light};
}

QColor Theme::wash(Tone tone)
{
    QColor faint = color(tone);
    faint.setAlpha(instance().m_dark ? 38 : 26);
    return faint;
}

QColor Theme::seriesColor(int index)
{
    constexpr std::array Tones = {Tone::Accent, Tone::Good, Tone::Warning, Tone::Special, Tone::Danger};
    const QColor base = color(Tones.at(index % Tones.size()));
    const int hueShift = index / int(Tones.size()) * 329;
    return QColor::fromHsl((base.hslHue() + hueShift) % 360, base.hslSaturation(), base.lightness());
}

QFont Theme::monospace()
{
    static const QString fallback = QFontDatabase::systemFont(QFontDatabase::FixedFont).family();
    QFont font(QStringList{"JetBrains Mono", fallback});
    font.setPointSizeF(QApplication::font().pointSizeF() - 0.5);
    font.setStyleStrategy(QFont::PreferNoShaping); // No ligatures: "!=" in a value must look like what it is.
    return font;
}

int Theme::rowHeight()
{
    return QFontMetrics(QApplication::font()).height() + Space::Small;
}

void useThemeStyleSheet(QWidget *window)
{
    const auto restyle = [window] { window->setStyleSheet(themedStyleSheet()); };
    QObject::connect(&Theme::instance(), &Theme::changed, window, restyle);
    restyle();
}

void setLook(QWidget *widget, const char *look)
{
    if (widget->property("look").toString() == look)
        return;
    widget->setProperty("look", look);
    if (!widget->testAttribute(Qt::WA_WState_Polished)) // Matching the style sheet is costly, and is yet to come.
        return;
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

} // namespace Tusk
