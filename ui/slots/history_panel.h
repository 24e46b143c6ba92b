#pragma once

#include "core/monitor/history_charts.h"
#include "core/monitor/server_monitor.h"

#include <QWidget>

class QComboBox;
class QToolButton;

namespace Tusk {

class Banner;
class TimeChart;

/// The charts of a server's history, with one range and one crosshair. It follows the present until it is panned.
class HistoryPanel : public QWidget
{
    Q_OBJECT

public:
    explicit HistoryPanel(ServerMonitor &monitor);

    /// None means all.
    void setSlots(const QStringList &names);
    /// Shows this much, up to now.
    void follow(qint64 length);
    void showRange(TimeRange range);
    bool isLoading() const { return m_isLoading; }

protected:
    void showEvent(QShowEvent *event) override;

private:
    QWidget *createControls();
    void advance();
    void load(bool wantsNewest);
    void plot();
    void updateControls();
    void exportPng(const QString &path);
    void exportCsv(const QString &path);

    ServerMonitor &m_monitor;
    QComboBox *m_ranges;
    QComboBox *m_lagUnit;
    QToolButton *m_followButton = nullptr;
    Banner *m_banner;
    QWidget *m_chartArea;
    QList<TimeChart *> m_charts;

    QStringList m_slots;
    HistoryLines m_lines;
    TimeRange m_range;
    QString m_shownError;
    bool m_follows = true;
    bool m_isLoading = false;
};

} // namespace Tusk
