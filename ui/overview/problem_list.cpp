#include "ui/overview/problem_list.h"

#include "ui/widgets/basics.h"

#include <QPainter>
#include <QPushButton>

namespace Tusk {
namespace {

constexpr qsizetype MostProblemsShown = 5;

class ToneIcon : public QWidget
{
public:
    void setTone(Tone tone)
    {
        if (std::exchange(m_tone, tone) != tone)
            update();
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        const QMap<Tone, QString> icons{{Tone::Danger, "error"}, {Tone::Warning, "warning"}, {Tone::Good, "ok"}};
        themedIcon(icons.value(m_tone, "info"), m_tone).paint(&painter, rect());
    }

private:
    Tone m_tone = Tone::Muted;
};

} // namespace

ProblemList::ProblemList() : m_column(new QVBoxLayout(this))
{
    setLook(this, "card");
    setAccessibleName(tr("Problems, the worst first"));
    m_column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    m_column->setSpacing(Space::Medium);
}

void ProblemList::addLine()
{
    const qsizetype place = m_lines.size();
    const Line line{new QWidget, new ToneIcon, plainLabel({}, place == 0 ? "title" : nullptr), new QPushButton};
    line.icon->setFixedSize(28, place == 0 ? 28 : 18);
    line.text->setObjectName(QString("problem%1").arg(place));
    line.text->setWordWrap(true);
    line.text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    line.button->setObjectName(QString("openProblem%1").arg(place));
    if (place == 0)
        setLook(line.button, "primary");
    connect(line.button, &QPushButton::clicked, this,
            [this, place] { Q_EMIT chosen(m_problems.value(place).destination); });
    auto *row = new QHBoxLayout(line.row);
    row->setContentsMargins({});
    row->setSpacing(Space::Medium);
    row->addWidget(line.icon);
    row->addWidget(line.text, 1);
    row->addWidget(line.button);
    m_column->addWidget(line.row);
    m_lines.append(line);
}

void ProblemList::setProblems(QList<Problem> problems)
{
    if (const qsizetype more = problems.size() - MostProblemsShown + 1; more > 1) {
        problems.resize(MostProblemsShown);
        problems.last().text = tr("%1 more problems.").arg(more);
    }
    m_problems = std::move(problems);
    while (m_lines.size() < m_problems.size())
        addLine();
    for (qsizetype place = 0; place < m_lines.size(); ++place) {
        const Problem problem = m_problems.value(place);
        const Line &line = m_lines.at(place);
        static_cast<ToneIcon *>(line.icon)->setTone(problem.tone);
        line.text->setText(problem.text);
        line.button->setText(problem.action);
        line.button->setVisible(!problem.action.isEmpty());
        line.row->setVisible(place < m_problems.size());
    }
}

} // namespace Tusk
