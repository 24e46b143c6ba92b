#include "ui/files/capture_file_view.h"

#include "core/settings/recent_captures.h"
#include "core/text/units.h"
#include "ui/events/capture_pane.h"
#include "ui/events/stream_charts.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

namespace Tusk {

CaptureFileView::CaptureFileView(QString path)
    : m_path(std::move(path)), m_pane(new CapturePane("file", changeColumns())), m_source(plainLabel())
{
    flushColumn(this)->addWidget(m_pane);
    m_source->setObjectName("captureSource");
    m_source->setMinimumWidth(1);
    m_pane->ownerStrip()->row()->addWidget(m_source);
    connect(m_pane, &CapturePane::countChanged, this, [this] {
        const CapturePtr &capture = m_pane->capture();
        if (!capture)
            return;
        if (capture->eventCount() > 0)
            m_pane->states()->showContent();
        setStatus((capture->isGrowingElsewhere() ? tr("being written") + " · " : QString()) + m_pane->countText() +
                  " · " + formatBytes(double(capture->file().size())));
    });
    load();
}

QString CaptureFileView::lossOnClose() const
{
    return m_pane->lossOnClose();
}

void CaptureFileView::load()
{
    m_pane->states()->showLoading(tr("Opening the capture"), m_path);
    whenDone(m_worker.run([path = m_path] { return Capture::open(path); }), this,
             [this](const Result<CapturePtr> &capture) {
                 if (capture) {
                     showCapture(*capture);
                     return;
                 }
                 m_pane->states()->showError(tr("This file cannot be opened"), capture.error());
                 m_pane->states()->addButton(tr("Try again"), [this] { load(); });
             });
}

void CaptureFileView::showCapture(const CapturePtr &capture)
{
    RecentCaptures::add(m_path);
    const SourceInfo &source = capture->source();
    m_source->setText(tr("Recorded: %1")
                          .arg(QStringList{source.title(), source.server, source.plugin.name}
                                   .filter(QRegularExpression("."))
                                   .join(" · ")));
    m_source->setToolTip(plainTooltip(m_path));
    if (source.mode == WatchMode::Listen) {
        m_pane->list()->setColumns(notificationColumns());
        m_pane->removeFramingChoice();
    } else {
        m_charts = new StreamCharts(m_pane);
    }
    m_pane->states()->showEmpty("file", tr("The capture holds no events"));
    m_pane->setCapture(capture);
    m_pane->setLive(capture->isGrowingElsewhere());
    showCaveats();
    readMore();
}

void CaptureFileView::showCaveats()
{
    if (const QStringList caveats = m_pane->capture()->caveats(); !caveats.isEmpty())
        m_pane->banner()->showMessage(Tone::Warning, caveats.join(' '));
}

void CaptureFileView::readMore()
{
    if (!m_pane->capture()->isGrowingElsewhere())
        return;
    const auto read = [capture = m_pane->capture(), token = m_worker.token()] {
        return token.sleepFor(300ms) ? capture->readMore() : Status();
    };
    whenDone(m_worker.run(read), this, [this](const Status &status) {
        if (m_charts)
            m_charts->refresh();
        if (!status) {
            m_pane->banner()->showError(status.error());
        } else if (!m_pane->capture()->isGrowingElsewhere()) {
            m_pane->setLive(false);
            showCaveats();
            Q_EMIT m_pane->countChanged();
        } else {
            readMore();
        }
    });
}

} // namespace Tusk
