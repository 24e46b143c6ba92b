#include "ui/events/job_strip.h"

#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QProgressBar>
#include <QPushButton>

namespace Tusk {

constexpr int ProgressSteps = 1000;

ProgressStrip::ProgressStrip(QWidget *parent)
    : QWidget(parent), m_title(plainLabel({}, "muted")), m_bar(new QProgressBar)
{
    m_bar->setRange(0, ProgressSteps);
    m_bar->setTextVisible(false);
    auto *cancel = new QPushButton(tr("Cancel"));
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(Space::Medium, Space::Tiny, Space::Medium, Space::Tiny);
    row->setSpacing(Space::Medium);
    row->addWidget(m_title);
    row->addWidget(m_bar, 1);
    row->addWidget(cancel);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(cancel, &QPushButton::clicked, this, &ProgressStrip::cancelled);
    hide();
}

void ProgressStrip::showProgress(const QString &title, double part)
{
    m_title->setText(title);
    m_bar->setAccessibleName(title);
    m_bar->setValue(int(part * ProgressSteps));
    show();
}

JobStrip::JobStrip(QWidget *parent) : ProgressStrip(parent)
{
    m_tick.setInterval(200ms);
    connect(&m_tick, &QTimer::timeout, this, [this] { showProgress(m_jobTitle, *m_part); });
    connect(this, &ProgressStrip::cancelled, this, &JobStrip::cancel);
}

void JobStrip::begin(const QString &title)
{
    cancel();
    m_token = m_worker.token().child();
    m_part = std::make_shared<std::atomic<double>>(0);
    m_jobTitle = title;
    m_tick.start();
}

void JobStrip::cancel()
{
    m_token.cancel();
    m_tick.stop();
    hide();
}

} // namespace Tusk
