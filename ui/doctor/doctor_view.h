#pragma once

#include "core/doctor/doctor.h"
#include "ui/shell/view.h"

#include <QTimer>

class QLineEdit;
class QTabWidget;

namespace Tusk {

class Banner;
class ComparePane;
class FindingDetail;
class FindingList;
class StateStack;
class SubscriberPicker;

/// Says why replication or NOTIFY is broken, and applies the fix. open() takes `finding`, the id of one to select, and
/// a `table` or `channel` to ask about.
class DoctorView : public View
{
    Q_OBJECT

public:
    explicit DoctorView(ServerLink &server);

    void open(const QVariantMap &arguments) override;

protected:
    void showEvent(QShowEvent *event) override;

private:
    QWidget *makeStrip();
    void examine();
    void showIdle();
    void showDiagnosis(const Doctor::Diagnosis &diagnosis);
    void showEntry(int row);
    void showBadge(const Doctor::Findings &findings);
    const Doctor::Finding &currentFinding() const;
    void previewFix(int index);
    void applyFix(const Doctor::Finding &finding, const Doctor::Fix &fix);
    /// Says whether the fix has worked, or looks again in a moment.
    void judgeFix();

    ServerLink &m_server;
    Worker m_worker;
    CancelToken m_run;
    std::optional<Doctor::Diagnosis> m_diagnosis;
    bool m_hasStarted = false;
    QString m_wantedFinding;
    std::optional<Doctor::Finding> m_fixed; ///< The finding whose cure is being checked.
    int m_checksLeft = 0;
    QTimer m_recheck;

    SubscriberPicker *m_subscriber;
    QLineEdit *m_table;
    QLineEdit *m_channel;
    QAction *m_saveReport = nullptr;
    Banner *m_banner;
    QTabWidget *m_tabs;
    FindingList *m_list;
    FindingDetail *m_detail;
    StateStack *m_states;
    ComparePane *m_compare;
};

} // namespace Tusk
