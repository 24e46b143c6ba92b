#pragma once

#include "ui/changes/source_picker.h"

#include <QDialog>

class QCheckBox;
class QFormLayout;
class QListWidget;

namespace Tusk {

class Banner;

/// Every option of a watch.
class SourceDialog : public QDialog
{
    Q_OBJECT

public:
    SourceDialog(const WatchRequest &request, const SourceChoices &choices, QWidget *parent);

Q_SIGNALS:
    void chosen(const Tusk::WatchRequest &request);

private:
    QLayout *makeSwitches(QMap<QString, QString> &options, int serverVersion);
    QLayout *makeFileRow();
    void adaptToMode();
    Result<WatchRequest> read() const;

    WatchRequest m_original;
    QFormLayout *m_form;
    Banner *m_problem;
    QComboBox *m_mode;
    QComboBox *m_slot;
    QCheckBox *m_create;
    QListWidget *m_publications;
    QComboBox *m_plugin;
    QList<QCheckBox *> m_switches;
    QLineEdit *m_options;
    QLineEdit *m_startLsn;
    QLineEdit *m_walBudget;
    QLineEdit *m_file;
    QLineEdit *m_sizeLimit;
    QCheckBox *m_keepsNewest;
};

} // namespace Tusk
