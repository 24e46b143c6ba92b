#pragma once

#include "core/monitor/topology.h"

#include <QWidget>

namespace Tusk {

class DiagramNode;

/// Three columns of boxes with curves between them. Each box is a button.
class TopologyDiagram : public QWidget
{
    Q_OBJECT

public:
    void setTopology(const Topology &topology);

Q_SIGNALS:
    void activated(const Tusk::Topology::Node &node);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    QRect placeOf(int column, int row) const;
    void placeNodes();

    Topology m_topology;
    QList<DiagramNode *> m_buttons;
};

} // namespace Tusk
