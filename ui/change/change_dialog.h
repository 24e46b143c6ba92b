#pragma once

#include "core/change/change_plan.h"
#include "core/server/session.h"
#include "ui/widgets/banner.h"

#include <QDialog>
#include <QTimer>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;
class QVBoxLayout;

namespace Tusk {

/// Shows a change's exact SQL, wants the name typed if it is destructive, and applies it on a connection of its own.
/// Show it with open(); it emits accepted() once the change is made, and deletes itself.
/// Object names, for tests: "sqlPreview", "typedName", "apply", "problem".
class ChangeDialog : public QDialog
{
    Q_OBJECT

public:
    /// `verb` is the text of the button, such as "Drop".
    ChangeDialog(const ConnectionConfig &config, const QString &title, const QString &verb, QWidget *parent);

    /// Puts a form above the preview.
    void setForm(QWidget *form, int stretch = 0);
    /// Moves the preview to the side, for a form with a list that needs the height.
    void putPreviewBesideForm();
    void setPlan(const ChangePlan &plan);
    /// Call it whenever the form changes. The planner runs again just before applying, so the check is never stale.
    void setPlanner(Planner planner);
    /// Only asks: on accepted(), the caller does what the plan describes.
    void setConfirmsOnly() { m_confirmsOnly = true; }

    Session &session() { return m_session; }
    /// While the change is being made, this cancels it and leaves the dialog open.
    void reject() override;

Q_SIGNALS:
    /// The planner's error is on show in `banner`, which can take a button that mends it.
    void refused(const Tusk::Error &error, Tusk::Banner *banner);

private:
    void runPlanner();
    void showPlan(const Result<ChangePlan> &plan);
    void apply();
    void updateControls();

    ConnectionConfig m_config;
    Session m_session;
    Planner m_planner;
    std::optional<ChangePlan> m_plan;
    CancelToken m_work;
    QTimer m_typingPause;
    bool m_confirmsOnly = false;
    bool m_isApplying = false;

    QVBoxLayout *m_column;
    QWidget *m_form = nullptr;
    QPlainTextEdit *m_sql;
    QLabel *m_notes;
    Banner *m_loss;
    Banner *m_problem;
    QLabel *m_prompt;
    QLineEdit *m_typedName;
    QProgressBar *m_progress;
    QPushButton *m_apply;
};

} // namespace Tusk
