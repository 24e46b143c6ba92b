#pragma once

#include <QString>

#include <functional>

class QFileDialog;
class QWidget;

namespace Tusk {

using PathHandler = std::function<void(const QString &path)>;
enum class IfFileExists { Ask, Accept };

// These return at once, unlike QFileDialog's static functions, and call `chosen` unless the user cancels.
// A filter reads "SQL files (*.sql)".
QFileDialog *chooseFileToOpen(QWidget *parent, const QString &title, const QString &filter, const PathHandler &chosen);
/// A name typed with no suffix gets the first one in the filter.
QFileDialog *chooseFileToSave(QWidget *parent, const QString &title, const QString &filter, const PathHandler &chosen,
                              IfFileExists ifExists = IfFileExists::Ask);
QFileDialog *chooseFolder(QWidget *parent, const QString &title, const PathHandler &chosen);

} // namespace Tusk
