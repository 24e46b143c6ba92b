#pragma once

#include "core/monitor/alerts.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;

namespace Tusk {

class Banner;

/// Edits the thresholds, and saves them when accepted. It deletes itself.
class ThresholdsDialog : public QDialog
{
    Q_OBJECT

public:
    explicit ThresholdsDialog(QWidget *parent);

    void accept() override;

private:
    Result<Thresholds> read() const;

    QLineEdit *m_retained, *m_lagTime, *m_inactivity;
    QCheckBox *m_slotLost, *m_subscriptionErrors, *m_desktop;
    Banner *m_problem;
};

} // namespace Tusk
