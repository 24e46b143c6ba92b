#pragma once

#include "core/migrate/migration.h"
#include "core/profiles/profile.h"
#include "core/server/worker.h"
#include "ui/theme/theme.h"

#include <QDialog>

class QComboBox;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace Tusk {

class Banner;
class StateStack;

struct MigrationTarget
{
    QString name;
    ConnectionConfig config;
    /// A saved connection that is not open; its config is filled in at the first preview.
    std::optional<Profile> profile;
};

/// Shows a changelog's pending changesets with their SQL, then applies them and follows the progress.
class MigrationDialog : public QDialog
{
    Q_OBJECT

public:
    /// The first target is chosen at first.
    explicit MigrationDialog(const QList<MigrationTarget> &targets, QWidget *parent = nullptr);

    /// While changesets are being applied, this cancels them and leaves the dialog open.
    void reject() override;

Q_SIGNALS:
    /// A run has ended, well or not.
    void migrated();

private:
    QWidget *createForm();
    QWidget *createPreview();
    Migration migration() const;
    const ConnectionConfig &target() const;
    void forgetPreview();
    void preview();
    void reachProfile();
    void showPending(const PendingChanges &pending);
    void apply();
    void markRunning(const QString &name);
    void finish(const Status &outcome);
    void markCurrent(const QString &icon, Tone tone, const QString &state);
    void updateControls();

    QList<MigrationTarget> m_targets;
    PendingChanges m_pending;
    ChangePlan m_plan;
    Worker m_worker;
    CancelToken m_work;
    bool m_isApplying = false;
    int m_running = -1;

    QWidget *m_form = nullptr;
    QComboBox *m_target;
    QLineEdit *m_changelog;
    QLineEdit *m_contexts;
    QLineEdit *m_searchPath;
    QLineEdit *m_program;
    QLineEdit *m_driver;
    QListWidget *m_changesets;
    QPlainTextEdit *m_sql;
    StateStack *m_states = nullptr;
    Banner *m_banner;
    QProgressBar *m_progress;
    QLineEdit *m_typedName;
    QPushButton *m_close;
    QPushButton *m_preview;
    QPushButton *m_apply;
};

} // namespace Tusk
