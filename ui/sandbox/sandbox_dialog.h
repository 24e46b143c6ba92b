#pragma once

#include "core/sandbox/standing_sandbox.h"
#include "core/server/worker.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;
class QSpinBox;
class QTabBar;

namespace Tusk {

class Banner;

/// Starts and stops a sandbox, and follows its log. Closing it leaves the servers running.
class SandboxDialog : public QDialog
{
    Q_OBJECT

public:
    explicit SandboxDialog(QWidget *parent = nullptr);

Q_SIGNALS:
    void openRequested(const QString &name, const Tusk::ConnectionConfig &config);

private:
    QFormLayout *createForm();
    QLayout *createButtons();
    void listInstallations();
    void loadFolder();
    void poll();
    Result<SandboxRequest> request() const;
    void start();
    void stop();
    void openServers();
    void setBusy(bool busy);
    void updateButtons();

    Worker m_worker;
    Worker m_reader;
    std::optional<SandboxRecord> m_record;
    QString m_loadedFolder;
    bool m_isRunning = false;
    bool m_isBusy = false;

    QLineEdit *m_folder;
    QComboBox *m_version;
    QLineEdit *m_user;
    QLineEdit *m_password;
    QLineEdit *m_database;
    QSpinBox *m_port;
    QPlainTextEdit *m_settings;
    QLineEdit *m_connectionFile;
    QCheckBox *m_subscriber;
    QCheckBox *m_fresh;
    Banner *m_banner;
    QTabBar *m_logChoice;
    QPlainTextEdit *m_log;
    QProgressBar *m_progress;
    QPushButton *m_start;
    QPushButton *m_stop;
    QPushButton *m_open;
};

} // namespace Tusk
