#include "ui/changes/changes_view.h"

#include "core/listing/find_position.h"
#include "core/stream/change_feed.h"
#include "core/stream/watch_preview.h"
#include "core/text/units.h"
#include "ui/change/change_dialog.h"
#include "ui/changes/source_dialog.h"
#include "ui/events/capture_pane.h"
#include "ui/events/stream_charts.h"
#include "ui/files/export_actions.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>

namespace Tusk {

const bool changesViewRegistered = ViewType::add<ChangesView>({"changes", QT_TR_NOOP("Changes"), 20});

ChangesView::ChangesView(ServerLink &server)
    : m_server(server), m_pane(new CapturePane("changes", changeColumns())), m_charts(new StreamCharts(m_pane)),
      m_picker(new SourcePicker(server))
{
    flushColumn(this)->addWidget(m_pane);
    createControls();
    connect(m_pane, &CapturePane::countChanged, this, &ChangesView::showProgress);
    showIdle();
}

void ChangesView::createControls()
{
    m_startOrStop = addAction(QString(), QKeySequence(tr("Ctrl+E")), this, [this] {
        m_next.reset();
        m_watch ? m_watch->stop() : request(m_picker->request());
    });
    m_startOrStop->setObjectName("startOrStop");
    QAction *edit = addAction(themedIcon("settings"), tr("Source options…"), this, &ChangesView::editSource);
    edit->setObjectName("sourceOptions");

    ToolStrip *strip = m_pane->ownerStrip();
    strip->addButton(m_startOrStop)->setMinimumWidth(72);
    strip->row()->addWidget(m_picker);
    strip->addButton(edit, Qt::ToolButtonIconOnly);
    connect(m_picker, &QComboBox::activated, this, [this] {
        const WatchRequest picked = m_picker->request();
        if (!m_watch || sourceTitle(picked.options) == sourceTitle(m_request.options))
            return;
        showInPicker(m_request); // That watch goes on if the user cancels.
        request(picked);
    });
}

void ChangesView::open(const QVariantMap &arguments)
{
    const Lsn wanted = Lsn::parse(arguments.value("lsn").toString()).value_or(Lsn());
    if (arguments.contains("request")) {
        request(arguments.value("request").value<WatchRequest>(), wanted);
    } else if (arguments.contains("copyOf")) {
        const WatchOptions copy{.mode = WatchMode::Copy,
                                .slot = arguments.value("copyOf").toString(),
                                .publications = arguments.value("publications").toStringList()};
        request({copy}, wanted);
    } else {
        m_wantedLsn = wanted;
        seekWantedLsn();
    }
}

QString ChangesView::lossOnClose() const
{
    if (!m_watch || m_request.options.mode != WatchMode::Consume)
        return m_pane->lossOnClose();
    return tr("Slot %1 is being consumed. It will keep WAL on the server until it is consumed again or dropped.")
        .arg(m_request.options.slot);
}

void ChangesView::editSource()
{
    auto *dialog = new SourceDialog(m_picker->request(), m_picker->choices(), this);
    connect(dialog, &SourceDialog::chosen, this, [this](const WatchRequest &chosen) { request(chosen); });
    dialog->open();
}

void ChangesView::request(const WatchRequest &request, Lsn wanted)
{
    if (request.options.mode != WatchMode::Consume) {
        replaceWatch(request, wanted);
        return;
    }
    auto *dialog =
        new ChangeDialog(m_server.config(), tr("Consume slot %1").arg(request.options.slot), tr("Consume"), this);
    dialog->setConfirmsOnly();
    dialog->setPlanner([options = request.options](Connection &connection, const Context &context) {
        return previewWatch(connection.config(), options, context);
    });
    connect(dialog, &QDialog::accepted, this, [this, request, wanted] { replaceWatch(request, wanted); });
    dialog->open();
}

void ChangesView::replaceWatch(const WatchRequest &request, Lsn wanted)
{
    m_pane->exports()->confirmReplacing([this, request, wanted] {
        m_wantedLsn = wanted;
        start(request);
    });
}

void ChangesView::showInPicker(WatchRequest request)
{
    request.options.mayTakeLastSlot = false; // That leave is for one start only.
    m_picker->setRequest(request);
}

template <typename Place>
void ChangesView::offerTestDecoding(Place &place)
{
    WatchRequest again = m_request;
    again.options = {.mode = WatchMode::Copy, .slot = again.options.slot, .plugin = "test_decoding"};
    // It reads the same backlog again, so the list need not be saved.
    place.addButton(tr("Copy it with test_decoding"), [this, again] { start(again); });
}

void ChangesView::start(const WatchRequest &request)
{
    showInPicker(request);
    if (m_watch) { // It must let go of its slot and file first.
        m_next = request;
        m_watch->stop();
        return;
    }
    m_request = request;
    m_watch =
        std::make_unique<LiveCapture>(m_server.config(), request.options, request.capturePath, request.captureLimit);
    connect(m_watch.get(), &LiveCapture::began, m_pane, [this](const CapturePtr &capture) {
        m_pane->setCapture(capture);
        m_pane->setLive(true);
        // What a slot's consumer gets next is at the start.
        m_pane->list()->setFollowing(m_request.options.mode != WatchMode::Copy);
    });
    connect(m_watch.get(), &LiveCapture::stateChanged, this, &ChangesView::showState);
    connect(m_watch.get(), &LiveCapture::noticed, this,
            [this](const QString &text) { m_pane->banner()->showMessage(Tone::Accent, text); });
    connect(m_watch.get(), &LiveCapture::changesSkipped, this, [this] {
        if (m_request.options.mode == WatchMode::Copy)
            offerTestDecoding(*m_pane->banner());
    });
    connect(m_watch.get(), &LiveCapture::sampled, this, [this] {
        m_charts->refresh();
        showProgress();
    });
    connect(m_watch.get(), &LiveCapture::tablesChanged, &m_server.service<ChangeFeed>(), &ChangeFeed::tablesChanged);
    connect(m_watch.get(), &LiveCapture::ended, this, &ChangesView::showEnd);

    m_pane->banner()->hide();
    m_startOrStop->setText(tr("Stop"));
    m_startOrStop->setIcon(themedIcon("stop", Tone::Danger));
    showState(StreamState::Connecting, {});
}

bool ChangesView::hasEvents() const
{
    return m_pane->capture() && m_pane->capture()->eventCount() > 0;
}

void ChangesView::showState(StreamState state, const QString &detail)
{
    const StreamState before = std::exchange(m_state, state);
    StateStack *states = m_pane->states();
    if (state == StreamState::Streaming) {
        if (before == StreamState::Reconnecting || (before == StreamState::WaitingForSlot && hasEvents()))
            m_pane->banner()->hide();
        states->showEmpty("changes", tr("Waiting for changes"),
                          tr("%1. Each transaction appears here as it commits.").arg(detail));
    } else if (state == StreamState::Reconnecting) {
        m_pane->banner()->showMessage(Tone::Warning,
                                      tr("The stream is broken, and is being tried again. %1").arg(detail));
    } else if (state == StreamState::WaitingForSlot && before == StreamState::Reconnecting) {
        m_state = before;
        m_pane->banner()->showMessage(Tone::Warning, detail);
    } else {
        states->showLoading(state == StreamState::Connecting ? tr("Connecting") : tr("Waiting for a slot"), detail);
        states->addButton(tr("Cancel"), [this] { m_startOrStop->trigger(); });
    }
    showProgress();
}

void ChangesView::showEnd(const std::optional<Error> &error)
{
    m_watch.release()->deleteLater();
    m_pane->setLive(false);
    showIdle();
    if (const std::optional<WatchRequest> next = std::exchange(m_next, std::nullopt); next && !error) {
        start(*next);
        return;
    }
    if (!error)
        return;

    const auto present = [&](auto *place) {
        WatchRequest again = m_request;
        const auto offer = [&](const QString &title) {
            place->addButton(title, [this, again] { replaceWatch(again, m_wantedLsn); });
        };
        if (needsLastSlot(*error)) {
            again.options.mayTakeLastSlot = true;
            offer(tr("Take it anyway"));
        } else if (again.options.mode == WatchMode::Copy && lacksPublication(*error)) {
            offerTestDecoding(*place);
        } else {
            offer(tr("Try again"));
        }
    };
    if (hasEvents()) {
        m_pane->banner()->showError(*error);
        present(m_pane->banner());
    } else {
        m_pane->states()->showError(tr("Cannot watch this source"), *error);
        present(m_pane->states());
    }
}

void ChangesView::showIdle()
{
    m_startOrStop->setText(tr("Start"));
    m_startOrStop->setIcon(themedIcon("play", Tone::Good));
    if (m_state == StreamState::Reconnecting)
        m_pane->banner()->hide();
    m_pane->states()->showEmpty("changes", tr("See what is changing"),
                                tr("Pick a publication to watch live, or a slot to see what its consumer will get "
                                   "next. Neither moves a slot or changes your data."));
    m_pane->states()->addButton(tr("Start watching"), [this] { m_startOrStop->trigger(); });
    showProgress();
}

void ChangesView::showProgress()
{
    const bool isStarting = m_watch && (m_state == StreamState::Connecting || m_state == StreamState::WaitingForSlot);
    if (hasEvents() && !isStarting)
        m_pane->states()->showContent();
    if (isStarting || !m_pane->capture()) {
        setStatus({});
        return;
    }
    const bool isStreaming = m_watch && m_state == StreamState::Streaming;
    QStringList parts = {isStreaming ? tr("streaming")
                         : m_watch   ? tr("reconnecting")
                                     : tr("stopped"),
                         m_pane->countText()};
    if (!isStreaming)
        parts.prepend(m_pane->capture()->source().title());
    if (const QList<StreamSample> samples = m_pane->capture()->samples(); isStreaming && !samples.isEmpty()) {
        if (const std::optional<double> rate = recentThroughput(samples))
            parts.append(tr("%1/s").arg(formatCompact(*rate)));
        parts.append(tr("%1 behind").arg(formatBytes(double(samples.last().lagBytes()))));
    }
    setStatus(parts.join(" · "));
    seekWantedLsn();
}

void ChangesView::seekWantedLsn()
{
    if (!m_wantedLsn || m_next || !m_pane->capture() || std::exchange(m_isSeeking, true))
        return;
    const auto find = [capture = m_pane->capture(), lsn = m_wantedLsn] { return findChangeAt(capture, lsn); };
    whenDone(m_searcher.run(find), this,
             [this, searched = std::weak_ptr(m_pane->capture())](std::optional<qint64> event) {
                 m_isSeeking = false;
                 if (event && searched.lock() == m_pane->capture()) {
                     m_wantedLsn = {};
                     m_pane->list()->goToEvent(*event);
                 }
             });
}

} // namespace Tusk
