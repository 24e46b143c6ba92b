#pragma once

#include "core/server/worker.h"
#include "core/totals/totals_counter.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedWidget;
class QTableView;

namespace Tusk {

class ProgressStrip;
class StateStack;
class TimeChart;
class TotalsModel;

/// A whole capture's totals, counted only while they are on show.
class TotalsPanel : public QWidget
{
    Q_OBJECT

public:
    TotalsPanel();

    void setCapture(const CapturePtr &capture);

Q_SIGNALS:
    void filterPicked(const QString &filter);

protected:
    void showEvent(QShowEvent *event) override;

private:
    struct Counting;

    void count();
    void showSection();
    void makeChart();

    QComboBox *m_sections;
    QLabel *m_summary;
    QLabel *m_note;
    TotalsModel *m_model;
    QTableView *m_table;
    TimeChart *m_chart = nullptr; ///< Costly to make, so none until it is asked for.
    QStackedWidget *m_pages;
    StateStack *m_states;
    ProgressStrip *m_progress;

    std::shared_ptr<Counting> m_counting;
    Totals m_totals;
    qint64 m_examined = 0;
    bool m_isCounting = false;
    bool m_isCancelled = false;
    Worker m_worker;
};

} // namespace Tusk
