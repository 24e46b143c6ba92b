#pragma once

#include "core/change/publication_changes.h"
#include "ui/change/change_form.h"

class QListWidget;
class QTabWidget;

namespace Tusk {

class StateStack;
class TablePicker;

/// Creates a publication, or edits `before`.
class PublicationForm : public ChangeForm
{
    Q_OBJECT

public:
    PublicationForm(ChangeDialog *dialog, int serverVersion, std::optional<Publication> before);

    PublicationEdit edit() const;

private:
    void load(ChangeDialog *dialog);
    void offerSchemas(const QStringList &schemas);

    std::optional<Publication> m_before;
    QLineEdit *m_name;
    QComboBox *m_scope;
    QList<QCheckBox *> m_operations;
    QCheckBox *m_viaRoot;
    QCheckBox *m_generated;
    TablePicker *m_picker;
    QListWidget *m_schemas;
    QTabWidget *m_tabs;
    StateStack *m_states;
    bool m_isLoaded = false;
};

} // namespace Tusk
