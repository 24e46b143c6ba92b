#pragma once

class QWidget;

namespace Tusk {

/// Gives a window that has no parent the theme's style sheet, now and whenever the theme changes. Were the sheet the
/// application's, Qt would restyle each part of a new view every time that it is put into a larger one.
void useThemeStyleSheet(QWidget *window);

} // namespace Tusk
