#pragma once

#include "core/stream/live_capture.h"
#include "ui/changes/source_picker.h"
#include "ui/shell/view.h"

namespace Tusk {

class CapturePane;
class StreamCharts;

/// Watches a server's row changes. open() takes `copyOf`, a slot to watch a copy of, with its `publications` and with
/// `lsn`, the position of an event to select; or `request`, a WatchRequest.
class ChangesView : public View
{
    Q_OBJECT

public:
    explicit ChangesView(ServerLink &server);

    void open(const QVariantMap &arguments) override;
    QString lossOnClose() const override;

private:
    void createControls();
    void editSource();
    /// Asks first where the request is destructive. The event at `wanted` is selected once it arrives.
    void request(const WatchRequest &request, Lsn wanted = {});
    /// Asks first if that would lose the list on show.
    void replaceWatch(const WatchRequest &request, Lsn wanted);
    void showInPicker(WatchRequest request);
    void start(const WatchRequest &request);
    void showState(StreamState state, const QString &detail);
    void showEnd(const std::optional<Error> &error);
    void showIdle();
    template <typename Place>
    void offerTestDecoding(Place &place);
    void showProgress();
    void seekWantedLsn();
    bool hasEvents() const;

    ServerLink &m_server;
    CapturePane *m_pane;
    StreamCharts *m_charts;
    SourcePicker *m_picker;
    QAction *m_startOrStop = nullptr;
    std::unique_ptr<LiveCapture> m_watch;
    std::optional<WatchRequest> m_next; ///< Starts once the running watch has ended.
    WatchRequest m_request;
    StreamState m_state = StreamState::Connecting;
    Lsn m_wantedLsn;
    bool m_isSeeking = false;
    Worker m_searcher;
};

} // namespace Tusk
