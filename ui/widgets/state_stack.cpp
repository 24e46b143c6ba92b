#include "ui/widgets/state_stack.h"

#include "ui/widgets/basics.h"

#include <QProgressBar>
#include <QPushButton>

namespace Tusk {

namespace {

constexpr int StateIconSize = 36;

/// Takes the room that it is given. Otherwise each layout above it has its text wrapped anew, even while it is hidden.
class StatePage : public QWidget
{
public:
    bool hasHeightForWidth() const override { return false; }
    QSize sizeHint() const override { return minimumSizeHint(); }
};

} // namespace

StateStack::StateStack(QWidget *content, QWidget *parent)
    : QStackedWidget(parent), m_icon(new QLabel), m_title(plainLabel({}, "heading")), m_text(plainLabel({}, "muted")),
      m_progress(new QProgressBar), m_buttons(new QHBoxLayout)
{
    m_progress->setRange(0, 0);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(160);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_buttons->setAlignment(Qt::AlignCenter);

    auto *column = new QVBoxLayout;
    column->setSpacing(Space::Small);
    column->addStretch();
    for (QLabel *label : {m_icon, m_title, m_text}) {
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        column->addWidget(label);
    }
    column->addWidget(m_progress, 0, Qt::AlignCenter);
    column->addSpacing(Space::Tiny);
    column->addLayout(m_buttons);
    column->addStretch();

    auto *page = new StatePage;
    page->setObjectName("statePage");
    page->setAutoFillBackground(true);
    page->setBackgroundRole(QPalette::Base);
    auto *row = new QHBoxLayout(page);
    row->addStretch(1);
    row->addLayout(column, 3);
    row->addStretch(1);
    addWidget(content);
    addWidget(page);
    connect(&Theme::instance(), &Theme::changed, this,
            [this] { m_icon->setPixmap(m_shownIcon.pixmap(StateIconSize)); });
}

void StateStack::showContent()
{
    setCurrentIndex(0);
}

void StateStack::showEmpty(const QString &icon, const QString &title, const QString &text)
{
    showState(themedIcon(icon, Tone::Muted), title, text);
}

void StateStack::showLoading(const QString &title, const QString &text)
{
    showState({}, title, text);
}

void StateStack::showError(const QString &title, const Error &error)
{
    showState(themedIcon("error", Tone::Danger), title, error.toString());
}

void StateStack::showState(const QIcon &icon, const QString &title, const QString &text)
{
    while (const std::unique_ptr<QLayoutItem> item{m_buttons->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    m_shownIcon = icon;
    m_icon->setPixmap(icon.pixmap(StateIconSize));
    m_icon->setVisible(!icon.isNull());
    m_progress->setVisible(icon.isNull());
    m_title->setText(title);
    m_text->setText(text);
    m_text->setVisible(!text.isEmpty());
    setCurrentIndex(1);
}

void StateStack::setText(const QString &text)
{
    m_text->setText(text);
}

QPushButton *StateStack::addButton(const QString &text, const std::function<void()> &clicked)
{
    auto *button = new QPushButton(text);
    if (m_buttons->count() == 0 && !m_shownIcon.isNull())
        setLook(button, "primary");
    connect(button, &QPushButton::clicked, this, clicked);
    m_buttons->addWidget(button);
    return button;
}

QString StateStack::stateText() const
{
    return currentIndex() == 0 ? QString() : (m_title->text() + '\n' + m_text->text()).trimmed();
}

} // namespace Tusk
