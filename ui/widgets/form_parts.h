#pragma once

#include <QString>

class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace Tusk {

enum class PathKind { Folder, ExistingFile, NewFile };

QLineEdit *namedEdit(const char *name, const QString &placeholder);
/// The same, with a button that browses for the path.
QLineEdit *pathEdit(const char *name, const QString &placeholder, PathKind kind);
/// Monospace text that can be selected from the keyboard, but not changed.
QPlainTextEdit *readOnlyText(const char *name, const QString &accessibleName, const QString &placeholder);
/// A button that Enter in a field does not press.
QPushButton *dialogButton(const QString &text, const char *look = nullptr);

} // namespace Tusk
