#include "ui/charts/time_chart.h"

#include "ui/theme/theme.h"

#include <QApplication>
#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QMouseEvent>

namespace Tusk {
namespace {

constexpr int SmoothLineLimit = 8;
constexpr int ReadoutLineLimit = 8;

void setTicks(QCategoryAxis *axis, const QList<ChartTick> &ticks, double low, double high)
{
    QStringList labels;
    for (const ChartTick &tick : ticks) {
        labels.append(tick.label.toHtmlEscaped());
        while (labels.count(labels.last()) > 1) // The axis drops a label that it has already.
            labels.last() += "<i></i>";
    }
    const auto isInPlace = [&](const ChartTick &tick) {
        return axis->endValue(labels[&tick - ticks.constData()]) == tick.value;
    };
    if (labels != axis->categoriesLabels() || !std::ranges::all_of(ticks, isInPlace)) {
        for (const QString &label : axis->categoriesLabels())
            axis->remove(label);
        axis->setStartValue(low - 1);
        for (qsizetype index = 0; index < ticks.size(); ++index)
            axis->append(labels[index], ticks[index].value);
    }
    axis->setRange(low, high);
}

} // namespace

TimeChart::TimeChart(const QString &title, ChartUnit unit, QWidget *parent)
    : QChartView(parent), m_timeAxis(new QCategoryAxis), m_valueAxis(new QCategoryAxis)
{
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 110);
    setViewportUpdateMode(FullViewportUpdate);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMargins({});
    auto *domain = new QLineSeries;
    chart()->addSeries(domain);
    for (QCategoryAxis *axis : {m_timeAxis, m_valueAxis}) {
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setTruncateLabels(false);
        axis->setLineVisible(false);
        chart()->addAxis(axis, axis == m_timeAxis ? Qt::AlignBottom : Qt::AlignLeft);
        domain->attachAxis(axis);
    }
    m_timeAxis->setGridLineVisible(false);
    connect(&Theme::instance(), &Theme::changed, this, &TimeChart::applyTheme);
    applyTheme();
    setHeading(title, unit);
}

void TimeChart::applyTheme()
{
    setBackgroundBrush(Theme::color(Tone::Surface));
    QFont small = QApplication::font();
    small.setPointSizeF(small.pointSizeF() - 1);
    for (QCategoryAxis *axis : {m_timeAxis, m_valueAxis}) {
        axis->setLabelsFont(small);
        axis->setLabelsColor(Theme::color(Tone::Muted));
        axis->setGridLineColor(Theme::color(Tone::Raised));
    }
}

void TimeChart::setHeading(const QString &title, ChartUnit unit)
{
    m_title = title;
    m_unit = unit;
    setAccessibleName(tr("Chart: %1").arg(title));
    layOut();
}

void TimeChart::setSeries(QList<ChartSeries> series)
{
    m_series = std::move(series);
    layOut();
}

void TimeChart::setRange(std::optional<TimeRange> range)
{
    if (std::exchange(m_range, range) != range)
        layOut();
}

TimeRange TimeChart::range() const
{
    TimeRange all{std::numeric_limits<qint64>::max(), 0};
    for (const ChartSeries &line : m_series) {
        if (!line.points.isEmpty())
            all = {std::min(all.from, line.points.first().time), std::max(all.to, line.points.last().time)};
    }
    if (all.to == 0)
        all.to = QDateTime::currentMSecsSinceEpoch();
    const TimeRange chosen = m_range.value_or(TimeRange{std::min(all.from, all.to - 10'000), all.to});
    return {chosen.from, std::max(chosen.to, chosen.from + 1)};
}

void TimeChart::layOut()
{
    if (!isVisible())
        return;
    const int lineHeight = fontMetrics().height();
    // The margins are fixed, so that charts above one another share their time axis.
    m_frame.area =
        QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("000/00000000") + Space::Small,
                                lineHeight + Space::Large + Space::Tiny, -Space::Huge, -lineHeight - Space::Medium);
    m_frame.range = range();
    m_visible.clear();
    double low = std::numeric_limits<double>::infinity();
    double high = 0;
    // Many lines hide one another's detail anyway, and each point keeps its least and greatest value.
    const qint64 step = m_frame.timePerPixel() * (m_series.size() > SmoothLineLimit ? 3 : 1);
    for (const ChartSeries &line : std::as_const(m_series)) {
        m_visible.append(reduced(pointsAround(line.points, m_frame.range), step));
        for (const ChartPoint &point : std::as_const(m_visible.last())) {
            low = std::fmin(low, point.low);
            high = std::fmax(high, point.high);
        }
    }
    const QList<ChartTick> ticks =
        valueTicks(std::min(low, high), high, m_unit, std::clamp(int(m_frame.area.height()) / 32, 2, 6));
    m_frame.bottom = ticks.first().value;
    m_frame.top = ticks.last().value;

    // The axes count from the frame's corner: Qt Charts takes large values that are close together for equal.
    const auto relative = [](QList<ChartTick> all, double origin) {
        for (ChartTick &tick : all)
            tick.value -= origin;
        return all;
    };
    const bool hasValues = std::isfinite(low);
    setTicks(m_valueAxis, hasValues ? relative(ticks, m_frame.bottom) : QList<ChartTick>(), 0,
             m_frame.top - m_frame.bottom);
    const QList<ChartTick> times = timeTicks(m_frame.range, int(m_frame.area.width()) / 90);
    const double origin = times.isEmpty() ? double(m_frame.range.from) : times.first().value;
    setTicks(m_timeAxis, relative(times, origin), double(m_frame.range.from) - origin,
             double(m_frame.range.to) - origin);
    if (chart()->plotArea() != m_frame.area) {
        chart()->setPlotArea(m_frame.area);
        chart()->layout()->invalidate(); // The axes would otherwise stay where they were.
    }
    viewport()->update();
}

QColor TimeChart::colorOf(int line) const
{
    return Theme::seriesColor(m_series[line].color < 0 ? line : m_series[line].color);
}

void TimeChart::paintEvent(QPaintEvent *event)
{
    QChartView::paintEvent(event);
    QPainter painter(viewport());
    paintLegend(painter);
    if (std::ranges::all_of(m_visible, &QList<ChartPoint>::isEmpty)) {
        painter.setPen(Theme::color(Tone::Muted));
        painter.drawText(m_frame.area, Qt::AlignCenter, tr("No samples in this range"));
    }
    painter.setClipRect(m_frame.area.adjusted(0, -2, 2, 2));
    const LineStyle style = m_visible.size() > SmoothLineLimit                      ? LineStyle::Hairline
                            : m_visible.size() > 1 || m_unit == ChartUnit::Position ? LineStyle::Smooth
                                                                                    : LineStyle::Filled;
    for (int line = 0; line < m_visible.size(); ++line)
        paintLine(painter, m_frame, m_visible.at(line), colorOf(line), style);
    if (m_drag && !m_drag->pans)
        painter.fillRect(QRectF(m_drag->startX, 0, m_drag->x - m_drag->startX, height()), Theme::wash(Tone::Accent));
    painter.setClipping(false);
    if (m_crosshair && *m_crosshair >= m_frame.range.from && *m_crosshair <= m_frame.range.to)
        paintCrosshair(painter, *m_crosshair);
}

void TimeChart::paintLegend(QPainter &painter) const
{
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    const int baseline = Space::Small + fontMetrics().ascent();
    painter.setFont(bold);
    painter.setPen(Theme::color(hasFocus() ? Tone::Accent : Tone::Text));
    painter.drawText(Space::Medium, baseline, m_title);
    int x = Space::Medium + painter.fontMetrics().horizontalAdvance(m_title) + Space::Large;
    painter.setFont(font());
    painter.setPen(Theme::color(Tone::Muted));
    for (int line = 0; line < m_series.size(); ++line) {
        const QString name = fontMetrics().elidedText(m_series[line].name, Qt::ElideMiddle, 220);
        const int end = x + Space::Large + fontMetrics().horizontalAdvance(name);
        if (end > width() - (line + 1 < m_series.size() ? 80 : 0)) {
            painter.drawText(x, baseline, tr("+%1 more").arg(m_series.size() - line));
            break;
        }
        if (name != m_title) {
            painter.fillRect(x, baseline - 6, 11, 3, colorOf(line));
            painter.drawText(x + Space::Large, baseline, name);
            x = end + Space::Medium;
        }
    }
}

QList<TimeChart::Reading> TimeChart::readings() const
{
    QList<Reading> found;
    for (int line = 0; m_crosshair && line < m_visible.size(); ++line) {
        const ChartPoint *point = pointAt(m_visible[line], *m_crosshair, 4 * m_frame.timePerPixel());
        if (!point)
            continue;
        const QString low = formatChartValue(point->low, m_unit);
        const QString high = formatChartValue(point->high, m_unit);
        found.append({line, *point, m_series[line].name + ": " + (low == high ? high : tr("%1 to %2").arg(low, high))});
    }
    std::ranges::stable_sort(found, std::greater(), [](const Reading &reading) { return reading.point.high; });
    return found;
}

QStringList TimeChart::readout() const
{
    if (!m_crosshair)
        return {};
    QStringList lines{formatChartTime(*m_crosshair)};
    for (const Reading &reading : readings())
        lines.append(reading.text);
    if (lines.size() == 1)
        lines.append(tr("Not sampled"));
    return lines;
}

void TimeChart::paintCrosshair(QPainter &painter, qint64 time) const
{
    const int lineHeight = fontMetrics().height();
    const QStringList lines =
        readout().mid(0, 1 + std::clamp((height() - Space::Huge) / lineHeight - 1, 1, ReadoutLineLimit));
    int textWidth = 0;
    for (const QString &line : lines)
        textWidth = std::max(textWidth, fontMetrics().horizontalAdvance(line));
    const double x = m_frame.x(time);
    QRectF box(x + Space::Medium, Space::Small, textWidth + Space::Huge + Space::Small,
               double(lines.size() * lineHeight + Space::Small));
    if (box.right() > width())
        box.moveRight(x - Space::Medium);
    // Below the legend, as far as there is room.
    box.moveTop(std::max(box.top(), std::min(m_frame.area.top(), height() - box.height() - 1)));

    painter.fillRect(QRectF(x, m_frame.area.top(), 1, m_frame.area.height()), Theme::color(Tone::Muted));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Theme::color(Tone::Border));
    painter.setBrush(Theme::color(Tone::Window));
    painter.drawRoundedRect(box, 6, 6);
    const QList<Reading> values = readings();
    for (int row = 0; row < lines.size(); ++row) {
        const QPointF corner = box.topLeft() + QPointF(Space::Small, Space::Tiny + row * lineHeight);
        painter.setPen(Theme::color(row == 0 ? Tone::Muted : Tone::Text));
        painter.drawText(corner + QPointF(Space::Medium, fontMetrics().ascent()), lines[row]);
        if (row == 0 || row > values.size())
            continue;
        const Reading &reading = values[row - 1];
        painter.setPen(Qt::NoPen);
        painter.setBrush(colorOf(reading.line));
        painter.drawEllipse(corner + QPointF(3, lineHeight / 2.0), 3, 3);
        painter.drawEllipse(QPointF(m_frame.x(reading.point.time), m_frame.y(reading.point.high)), 3, 3);
    }
}

void TimeChart::setCrosshair(std::optional<qint64> time)
{
    m_crosshair = time;
    setAccessibleDescription(readout().join(", "));
    viewport()->update();
}

void TimeChart::moveCrosshair(std::optional<qint64> time)
{
    setCrosshair(time);
    Q_EMIT crosshairMoved(time);
}

void TimeChart::zoom(double factor, qint64 around)
{
    const TimeRange now = range();
    Q_EMIT rangeRequested(
        {around - qint64(double(around - now.from) * factor), around + qint64(double(now.to - around) * factor)});
}

void TimeChart::resizeEvent(QResizeEvent *event)
{
    QChartView::resizeEvent(event);
    layOut();
}

void TimeChart::showEvent(QShowEvent *event)
{
    QChartView::showEvent(event);
    layOut();
}

void TimeChart::mousePressEvent(QMouseEvent *event)
{
    if (event->button() == Qt::RightButton)
        return;
    const double x = event->position().x();
    m_drag = {x, x, range(), event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier)};
}

void TimeChart::mouseMoveEvent(QMouseEvent *event)
{
    const double x = event->position().x();
    if (m_drag)
        m_drag->x = x;
    if (m_drag && m_drag->pans) {
        const qint64 shift = m_frame.timeAt(m_drag->startX) - m_frame.timeAt(x);
        Q_EMIT rangeRequested({m_drag->range.from + shift, m_drag->range.to + shift});
        return;
    }
    const bool isInside = x >= m_frame.area.left() && x <= m_frame.area.right();
    moveCrosshair(isInside ? std::optional(m_frame.timeAt(x)) : std::nullopt);
}

void TimeChart::mouseReleaseEvent(QMouseEvent *event)
{
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    const double x = std::clamp(event->position().x(), m_frame.area.left(), m_frame.area.right());
    if (drag && !drag->pans && std::abs(x - drag->startX) > Space::Tiny)
        Q_EMIT rangeDragged({m_frame.timeAt(std::min(x, drag->startX)), m_frame.timeAt(std::max(x, drag->startX))});
    viewport()->update();
}

void TimeChart::wheelEvent(QWheelEvent *event)
{
    const TimeRange now = range();
    const QPoint turn = event->angleDelta();
    const qint64 shift = -now.length() * turn.x() / 1200;
    if (std::abs(turn.x()) > std::abs(turn.y()))
        Q_EMIT rangeRequested({now.from + shift, now.to + shift});
    else
        zoom(std::pow(0.8, turn.y() / 120.0), m_frame.timeAt(event->position().x()));
}

void TimeChart::keyPressEvent(QKeyEvent *event)
{
    const TimeRange now = range();
    const qint64 middle = m_crosshair.value_or(now.from + now.length() / 2);
    const qint64 direction = (event->key() == Qt::Key_Right) - (event->key() == Qt::Key_Left);
    const qint64 shift = direction * now.length() / 10;
    if (direction != 0 && event->modifiers().testFlag(Qt::ShiftModifier))
        moveCrosshair(std::clamp(middle + shift / 10, now.from, now.to));
    else if (direction != 0)
        Q_EMIT rangeRequested({now.from + shift, now.to + shift});
    else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal || event->key() == Qt::Key_Minus)
        zoom(event->key() == Qt::Key_Minus ? 2 : 0.5, middle);
    else
        event->ignore();
}

void TimeChart::leaveEvent(QEvent *)
{
    moveCrosshair(std::nullopt);
}

} // namespace Tusk
