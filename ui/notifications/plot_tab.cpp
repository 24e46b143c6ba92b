#include "ui/notifications/plot_tab.h"

#include "core/notify/json_payload.h"
#include "ui/charts/time_chart.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QComboBox>
#include <QTimer>

namespace Tusk {

PlotTab::PlotTab() : m_field(new QComboBox), m_chart(new TimeChart({}, ChartUnit::Number))
{
    m_field->setObjectName("plottedField");
    m_field->setAccessibleName(tr("Field to plot"));
    m_field->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_field->setMinimumContentsLength(24);
    m_chart->setObjectName("fieldChart");
    auto *strip = new ToolStrip;
    strip->row()->setContentsMargins(Space::Medium, Space::Tiny, Space::Medium, Space::Tiny);
    strip->row()->addWidget(plainLabel(tr("Field"), "muted"));
    strip->row()->addWidget(m_field);
    strip->row()->addStretch();
    m_showAll = strip->addButton(addAction(tr("Show all"), this, [this] { zoomTo(std::nullopt); }));

    auto *content = new QWidget;
    QVBoxLayout *column = flushColumn(content);
    column->addWidget(strip);
    column->addWidget(m_chart, 1);
    m_states = new StateStack(content);
    flushColumn(this)->addWidget(m_states);

    connect(m_field, &QComboBox::activated, this, &PlotTab::restart);
    connect(m_chart, &TimeChart::rangeDragged, this, &PlotTab::zoomTo);
    connect(m_chart, &TimeChart::rangeRequested, this, &PlotTab::zoomTo);
    auto *tick = new QTimer(this);
    connect(tick, &QTimer::timeout, this, &PlotTab::readOn);
    tick->start(250ms);
}

void PlotTab::showMessage(const CapturePtr &capture, const EventDetail &detail, const QString &channel)
{
    const auto findNumbers = [payload = detail.kind == EventKind::Notify ? detail.content : QByteArray()] {
        constexpr qsizetype MostFields = 2000;
        QList<QPair<QString, QStringList>> numbers;
        for (const JsonField &field : payloadFields(payload)) {
            if (field.number && numbers.size() < MostFields)
                numbers.append({field.name(), field.path});
        }
        return numbers;
    };
    whenDone(m_worker.run(findNumbers), this, [this, source = std::weak_ptr(capture), channel](const auto &numbers) {
        if (source.lock() != m_capture.lock() || channel != m_channel)
            m_trace.reset();
        m_capture = source;
        m_channel = channel;
        listFields(numbers);
    });
}

void PlotTab::listFields(const QList<QPair<QString, QStringList>> &fields)
{
    m_field->clear();
    for (const auto &[name, path] : fields)
        m_field->addItem(name, path);
    if (fields.isEmpty()) {
        m_trace.reset();
        m_states->showEmpty("overview", tr("This message has no number to plot"),
                            tr("Select one whose payload is a number, or JSON with a numeric field."));
        return;
    }
    m_states->showContent();
    m_field->setCurrentIndex(std::max(m_field->findData(m_path), 0));
    if (!m_trace || m_field->currentData() != m_path)
        restart();
}

void PlotTab::restart()
{
    m_path = m_field->currentData().toStringList();
    const CapturePtr capture = m_capture.lock();
    m_trace = capture ? std::make_shared<FieldTrace>(capture, m_channel, m_path) : nullptr;
    m_position = 0;
    m_chart->setHeading(m_channel, ChartUnit::Number);
    m_chart->setSeries({});
    zoomTo(std::nullopt);
    readOn();
}

void PlotTab::readOn()
{
    const CapturePtr capture = m_capture.lock();
    if (!isVisible() || !m_trace || !capture || m_position == capture->eventCount() || std::exchange(m_isReading, true))
        return;
    const auto read = [trace = m_trace] {
        trace->advance();
        return std::pair(trace->points(), trace->position());
    };
    whenDone(m_worker.run(read), this, [this, trace = m_trace](const std::pair<QList<ChartPoint>, qint64> &found) {
        m_isReading = false;
        if (trace != m_trace)
            return;
        m_position = found.second;
        m_chart->setSeries({{m_field->currentText(), found.first}});
    });
}

void PlotTab::zoomTo(std::optional<TimeRange> range)
{
    m_chart->setRange(range);
    m_showAll->setVisible(range.has_value());
}

} // namespace Tusk
