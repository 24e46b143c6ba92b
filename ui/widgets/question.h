#pragma once

#include <QMessageBox>

#include <functional>

namespace Tusk {

struct Answer
{
    QString text;
    QMessageBox::ButtonRole role = QMessageBox::DestructiveRole;
    std::function<void()> chosen; ///< It may delete the question's parent.
};

/// Returns at once. Cancel is always offered, and does nothing.
void askQuestion(QWidget *parent, const QString &title, const QString &text, const QList<Answer> &answers);

} // namespace Tusk
