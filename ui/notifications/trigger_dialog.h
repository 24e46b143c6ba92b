#pragma once

#include "core/catalog/table.h"
#include "ui/change/change_dialog.h"

class QCheckBox;
class QComboBox;

namespace Tusk {

/// Writes, for review, the trigger that makes a table notify.
class TriggerDialog : public ChangeDialog
{
    Q_OBJECT

public:
    TriggerDialog(const ConnectionConfig &config, QWidget *parent);

    QString channel() const;

private:
    void plan();

    QList<CatalogTable> m_tables;
    QComboBox *m_table;
    QLineEdit *m_channel;
    QMap<QString, QCheckBox *> m_operations;
    QComboBox *m_content;
};

} // namespace Tusk
