#pragma once

#include "core/capture/event_detail.h"
#include "core/notify/channel_activity.h"
#include "core/notify/json_payload.h"
#include "core/server/worker.h"

#include <QWidget>

class QLabel;
class QStandardItemModel;

namespace Tusk {

class StateStack;

/// How a message differs from the one before it on its channel, field by field.
class DifferenceTab : public QWidget
{
    Q_OBJECT

public:
    DifferenceTab();

    void showMessage(const CapturePtr &capture, const EventDetail &detail, const QString &channel);

private:
    struct Comparison
    {
        std::optional<PreviousMessage> previous;
        QList<FieldChange> changes;
    };

    void showComparison(const Comparison &comparison);

    QStandardItemModel *m_changes;
    QLabel *m_caption;
    StateStack *m_states;
    CancelToken m_request;
    Worker m_worker;
};

} // namespace Tusk
