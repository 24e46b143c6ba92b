#include "ui/widgets/question.h"

#include <QPushButton>

namespace Tusk {

void askQuestion(QWidget *parent, const QString &title, const QString &text, const QList<Answer> &answers)
{
    auto *question = new QMessageBox(QMessageBox::Warning, title, text, QMessageBox::Cancel, parent);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setDefaultButton(QMessageBox::Cancel);
    for (const Answer &answer : answers) {
        QPushButton *button = question->addButton(answer.text, answer.role);
        if (answer.role == QMessageBox::AcceptRole)
            question->setDefaultButton(button);
        QObject::connect(button, &QPushButton::clicked, parent, answer.chosen, Qt::QueuedConnection);
    }
    question->open();
}

} // namespace Tusk
