#pragma once

#include "ui/shell/view.h"

#include <QFrame>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace Tusk {

struct Problem
{
    Tone tone = Tone::Warning;
    QString text;
    QString action; ///< The text of its button; empty for none.
    Destination destination;
};

/// A card of sentences, the first in large type, each with a button to its place.
class ProblemList : public QFrame
{
    Q_OBJECT

public:
    ProblemList();

    void setProblems(QList<Problem> problems);

Q_SIGNALS:
    void chosen(const Tusk::Destination &destination);

private:
    struct Line
    {
        QWidget *row;
        QWidget *icon;
        QLabel *text;
        QPushButton *button;
    };

    void addLine();

    QVBoxLayout *m_column;
    QList<Line> m_lines;
    QList<Problem> m_problems;
};

} // namespace Tusk
