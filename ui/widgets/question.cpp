#include "ui/widgets/question.h"

#include "ui/widgets/basics.h"

#include <QPushButton>

namespace Tusk {

void askQuestion(QWidget *parent, const QString &title, const QString &text, const QList<Answer> &answers)
{
    auto *question = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Cancel, parent);
    question->setIconPixmap(themedIcon("warning", Tone::Warning).pixmap(QSize(32, 32), parent->devicePixelRatio()));
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setDefaultButton(QMessageBox::Cancel);
    for (const Answer &answer : answers) {
        QPushButton *button = question->addButton(answer.text, answer.role);
        if (answer.role == QMessageBox::AcceptRole) {
            question->setDefaultButton(button);
            setLook(button, "primary");
        }
        QObject::connect(button, &QPushButton::clicked, parent, answer.chosen, Qt::QueuedConnection);
    }
    question->open();
}

} // namespace Tusk
