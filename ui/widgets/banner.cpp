#include "ui/widgets/banner.h"

#include "ui/widgets/basics.h"

#include <QApplication>
#include <QClipboard>
#include <QPainter>
#include <QPushButton>

namespace Tusk {

constexpr int BannerIconSize = 18;

Banner::Banner(QWidget *parent) : QWidget(parent), m_text(plainLabel()), m_sql(plainLabel()), m_buttons(new QHBoxLayout)
{
    auto *lines = new QVBoxLayout;
    for (QLabel *label : {m_text, m_sql}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        lines->addWidget(label);
    }
    m_sql->setFont(Theme::monospace());

    auto *dismiss = new QToolButton;
    dismiss->setIcon(themedIcon("close", Tone::Muted));
    dismiss->setAccessibleName(tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(Space::Medium + BannerIconSize + Space::Small, Space::Small, Space::Small, Space::Small);
    row->addLayout(lines, 1);
    row->addLayout(m_buttons);
    row->addWidget(dismiss);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void Banner::showMessage(Tone tone, const QString &text, const QString &sql)
{
    while (const std::unique_ptr<QLayoutItem> item{m_buttons->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    m_tone = tone;
    m_text->setText(text);
    m_sql->setText(sql);
    m_sql->setVisible(!sql.isEmpty());
    if (!sql.isEmpty())
        addButton(tr("Copy SQL"), [sql] { QApplication::clipboard()->setText(sql); });
    setAccessibleName(text);
    show();
    update();
}

void Banner::showError(const Error &error)
{
    Error words = error;
    words.fix.clear();
    showMessage(Tone::Danger, words.toString(), error.fix);
}

QPushButton *Banner::addButton(const QString &text, const std::function<void()> &clicked)
{
    auto *button = new QPushButton(text);
    connect(button, &QPushButton::clicked, this, clicked);
    m_buttons->addWidget(button);
    return button;
}

QString Banner::text() const
{
    return isHidden() ? QString() : (m_text->text() + '\n' + m_sql->text()).trimmed();
}

void Banner::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.fillRect(rect(), Theme::color(Tone::Surface));
    painter.fillRect(rect(), Theme::wash(m_tone));
    painter.fillRect(0, height() - 1, width(), 1, Theme::color(Tone::Border));
    const char *icon = m_tone == Tone::Danger    ? "error"
                       : m_tone == Tone::Warning ? "warning"
                       : m_tone == Tone::Good    ? "ok"
                                                 : "info";
    themedIcon(icon, m_tone)
        .paint(&painter, Space::Medium, (height() - BannerIconSize) / 2, BannerIconSize, BannerIconSize);
}

} // namespace Tusk
