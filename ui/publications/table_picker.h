#pragma once

#include "core/server/session.h"
#include "ui/publications/table_picker_model.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableView;

namespace Tusk {

/// A searchable list of tables to tick, with the current one's replica identity, columns and row filter below it.
class TablePicker : public QWidget
{
    Q_OBJECT

public:
    TablePicker(Session &session, int serverVersion);

    TablePickerModel &model() const { return *m_model; }
    void setIdentityChoices(IdentityChoices choices) { m_choices = std::move(choices); }
    void setPickable(bool isPickable);

private:
    QLayout *createSearchRow();
    QLayout *createEditors();
    void showCurrent();
    void updateLabels();
    void offerColumns(const QList<CatalogColumn> &columns);
    void changeCurrent(const std::function<void(TablePickerModel::Entry &)> &edit);

    Session &m_session;
    bool m_hasLimits;
    bool m_isPickable = true;
    IdentityChoices m_choices;
    TablePickerModel *m_model;
    QTableView *m_table;
    QLabel *m_count;
    QList<QPushButton *> m_pickButtons;
    QComboBox *m_identity;
    QPushButton *m_columns;
    QLineEdit *m_rowFilter;
};

} // namespace Tusk
