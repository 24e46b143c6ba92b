#pragma once

#include "core/capture/capture_writer.h"
#include "core/server/server_link.h"
#include "core/stream/source_choices.h"

#include <QComboBox>

namespace Tusk {

/// What the Changes view watches, and where it records that.
struct WatchRequest
{
    WatchOptions options;
    QString capturePath; ///< Empty for a private file.
    CaptureLimit captureLimit;
};

/// Lists the server's publications and slots as sources to watch.
class SourcePicker : public QComboBox
{
    Q_OBJECT

public:
    explicit SourcePicker(ServerLink &server);

    const SourceChoices &choices() const { return m_choices; }
    WatchRequest request() const { return m_requests.value(currentData().toInt()); }
    /// Selects this request, which need not be one of those listed.
    void setRequest(const WatchRequest &request);

    void showPopup() override;

private:
    void reload();
    void rebuild();
    void addRequest(const WatchRequest &request, const QString &detail = {});

    ServerLink &m_server;
    SourceChoices m_choices;
    QList<WatchRequest> m_requests;
    std::optional<WatchRequest> m_chosen;
};

} // namespace Tusk
