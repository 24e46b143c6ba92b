#pragma once

#include "core/follow/row_history.h"

#include <QWidget>

class QLabel;
class QTableView;

namespace Tusk {

class JobStrip;
class RowHistoryModel;
class StateStack;

/// Every change to one row, as a timeline of differences.
class RowHistoryPanel : public QWidget
{
    Q_OBJECT

public:
    RowHistoryPanel();

    void follow(const CapturePtr &capture, qint64 event);
    void clear();
    /// The numbers of the listed events, in order.
    QList<qint64> events() const;

Q_SIGNALS:
    void eventPicked(qint64 event);
    void exportRequested();

private:
    void showHistory(const RowHistory &history, qint64 event);

    RowHistoryModel *m_model;
    QTableView *m_table;
    QLabel *m_title;
    QLabel *m_note;
    StateStack *m_states = nullptr;
    JobStrip *m_job;
    CapturePtr m_capture;
    qint64 m_event = 0;
    bool m_isFilling = false;
};

} // namespace Tusk
