#pragma once

#include "core/monitor/tracker.h"

#include <QWidget>

class QLabel;

namespace Tusk {

/// The server's main figures, side by side.
class ServerTiles : public QWidget
{
public:
    ServerTiles();

    void setObservation(const Observation &observation);

private:
    QList<QLabel *> m_values;
    QList<QLabel *> m_notes;
};

} // namespace Tusk
