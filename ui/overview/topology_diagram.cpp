#include "ui/overview/topology_diagram.h"

#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QAbstractButton>
#include <QPainter>
#include <QPainterPath>

namespace Tusk {

static Tone toneOfHealth(Topology::Health health)
{
    return std::array{Tone::Muted, Tone::Good, Tone::Warning, Tone::Danger}.at(size_t(health));
}

class DiagramNode : public QAbstractButton
{
public:
    explicit DiagramNode(QWidget *parent) : QAbstractButton(parent) { setAttribute(Qt::WA_Hover); }

    const Topology::Node &node() const { return m_node; }

    void setNode(const Topology::Node &node)
    {
        if (std::exchange(m_node, node) == node)
            return;
        const QStringList kinds{tr("Publication"), tr("Slot"), tr("Consumer"), tr("Subscription")};
        const QStringList healths{{}, tr("healthy"), tr("needs attention"), tr("critical")};
        setObjectName(QString("node%1:%2").arg(node.column()).arg(node.name));
        setAccessibleName(kinds[int(node.kind)] + ' ' + node.name + ", " + node.detail);
        setAccessibleDescription(healths[int(node.health)]);
        setToolTip(plainTooltip(accessibleName()));
        setEnabled(node.server >= 0);
        setCursor(Qt::PointingHandCursor);
        update();
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        const Tone tone = toneOfHealth(m_node.health);
        const bool isUnwell = m_node.health >= Topology::Health::Warning;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QRectF box = QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5);
        painter.setPen(QPen(Theme::color(hasFocus() ? Tone::Accent
                                         : isUnwell ? tone
                                                    : Tone::Border),
                            1, isEnabled() ? Qt::SolidLine : Qt::DashLine));
        painter.setBrush(Theme::color(underMouse() && isEnabled() ? Tone::Raised : Tone::Surface));
        painter.drawRoundedRect(box, 8, 8);
        if (isUnwell) {
            painter.setBrush(Theme::wash(tone));
            painter.drawRoundedRect(box, 8, 8);
        }
        constexpr int IconSize = 18;
        const char *icon = !isUnwell
                               ? std::array{"publications", "slots", "server", "subscriptions"}.at(size_t(m_node.kind))
                           : tone == Tone::Danger ? "error"
                                                  : "warning";
        themedIcon(icon, tone).paint(&painter, Space::Medium, (height() - IconSize) / 2, IconSize, IconSize);

        const QRect text = rect().adjusted(2 * Space::Medium + IconSize, Space::Small, -Space::Small, -Space::Small);
        painter.setPen(Theme::color(Tone::Muted));
        painter.drawText(text, Qt::AlignBottom | Qt::TextSingleLine,
                         fontMetrics().elidedText(m_node.detail, Qt::ElideRight, text.width()));
        QFont bold = font();
        bold.setWeight(QFont::DemiBold);
        painter.setFont(bold);
        painter.setPen(Theme::color(Tone::Text));
        painter.drawText(text, Qt::AlignTop | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(m_node.name, Qt::ElideMiddle, text.width()));
    }

private:
    Topology::Node m_node;
};

void TopologyDiagram::setTopology(const Topology &topology)
{
    const auto outline = [](const Topology::Node &node) { return std::tuple(node.column(), node.row, node.health); };
    if (topology.edges != m_topology.edges ||
        !std::ranges::equal(topology.nodes, m_topology.nodes, {}, outline, outline))
        update();
    m_topology = topology;
    while (m_buttons.size() > topology.nodes.size())
        delete m_buttons.takeLast();
    while (m_buttons.size() < topology.nodes.size()) {
        DiagramNode *button = m_buttons.emplace_back(new DiagramNode(this));
        connect(button, &QAbstractButton::clicked, this,
                [this, button] { Q_EMIT activated(Topology::Node(button->node())); });
        button->show();
    }
    for (qsizetype index = 0; index < m_buttons.size(); ++index)
        m_buttons[index]->setNode(topology.nodes[index]);
    placeNodes();
}

QRect TopologyDiagram::placeOf(int column, int row) const
{
    constexpr int Gutter = 64;
    const int boxWidth = (width() - 2 * Gutter) / 3;
    const int boxHeight = 2 * fontMetrics().height() + Space::Large + 2;
    const int left = column * (width() - boxWidth) / 2; // The last column ends where the tiles do.
    return {left, Theme::rowHeight() + row * (boxHeight + Space::Small), boxWidth, boxHeight};
}

void TopologyDiagram::placeNodes()
{
    int bottom = placeOf(0, 0).bottom();
    for (DiagramNode *button : std::as_const(m_buttons)) {
        button->setGeometry(placeOf(button->node().column(), button->node().row));
        bottom = std::max(bottom, button->geometry().bottom());
    }
    setMinimumHeight(bottom + 1);
}

void TopologyDiagram::resizeEvent(QResizeEvent *)
{
    placeNodes();
}

void TopologyDiagram::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Theme::color(Tone::Muted));
    const QStringList titles{tr("Publications"), tr("Slots"), tr("Consumers and subscriptions")};
    for (int column = 0; column < titles.size(); ++column) {
        const QRect first = placeOf(column, 0);
        painter.drawText(first.left() + 2, fontMetrics().ascent(), titles[column]);
        if (std::ranges::count(m_topology.nodes, column, &Topology::Node::column) > 0)
            continue;
        painter.save();
        painter.setPen(QPen(Theme::color(Tone::Border), 1, Qt::DashLine));
        painter.drawRoundedRect(QRectF(first).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
        painter.restore();
        painter.drawText(first, Qt::AlignCenter, tr("None"));
    }
    for (const auto &[from, to] : std::as_const(m_topology.edges)) {
        const QRectF left = m_buttons[from]->geometry();
        const QRectF right = m_buttons[to]->geometry();
        const QPointF start(left.right(), left.center().y());
        const QPointF end(right.left() - 1, right.center().y());
        const QPointF bend((end.x() - start.x()) / 2, 0);
        QPainterPath curve(start);
        curve.cubicTo(start + bend, end - bend, end);
        const QColor color = Theme::color(toneOfHealth(m_topology.nodes[to].health));
        painter.strokePath(curve, QPen(color, 1.5));
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawPolygon(QPolygonF({end + QPointF(1, 0), end + QPointF(-6, -4), end + QPointF(-6, 4)}));
    }
}

} // namespace Tusk
