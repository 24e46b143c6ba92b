#pragma once

#include "core/capture/event_detail.h"
#include "core/notify/channel_activity.h"
#include "core/server/worker.h"

#include <QWidget>

class QComboBox;
class QToolButton;

namespace Tusk {

class StateStack;
class TimeChart;

/// A numeric field of the selected message, as it goes over all the messages of its channel.
class PlotTab : public QWidget
{
    Q_OBJECT

public:
    PlotTab();

    void showMessage(const CapturePtr &capture, const EventDetail &detail, const QString &channel);

private:
    void listFields(const QList<QPair<QString, QStringList>> &fields);
    void restart();
    void readOn();
    void zoomTo(std::optional<TimeRange> range);

    QComboBox *m_field;
    QToolButton *m_showAll = nullptr;
    TimeChart *m_chart;
    StateStack *m_states = nullptr;

    std::weak_ptr<Capture> m_capture;
    QString m_channel;
    QStringList m_path;
    std::shared_ptr<FieldTrace> m_trace;
    qint64 m_position = 0;
    bool m_isReading = false;
    Worker m_worker;
};

} // namespace Tusk
