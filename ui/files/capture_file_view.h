#pragma once

#include "core/capture/capture.h"
#include "core/server/worker.h"
#include "ui/shell/view.h"

class QLabel;

namespace Tusk {

class CapturePane;
class StreamCharts;

/// A capture file. While another process writes to it, its new events appear.
class CaptureFileView : public View
{
    Q_OBJECT

public:
    explicit CaptureFileView(QString path);

    const QString &path() const { return m_path; }
    QString lossOnClose() const override;

private:
    void load();
    void showCapture(const CapturePtr &capture);
    void showCaveats();
    void readMore();

    QString m_path;
    CapturePane *m_pane;
    StreamCharts *m_charts = nullptr;
    QLabel *m_source;
    Worker m_worker;
};

} // namespace Tusk
