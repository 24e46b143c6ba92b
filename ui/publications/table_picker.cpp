#include "ui/publications/table_picker.h"

#include "core/text/units.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace Tusk {

using PickerEntry = TablePickerModel::Entry;

TablePicker::TablePicker(Session &session, int serverVersion)
    : m_session(session), m_hasLimits(serverVersion >= 150000), m_model(new TablePickerModel(this)),
      m_table(new QTableView), m_count(plainLabel({}, "muted")), m_identity(new QComboBox), m_columns(new QPushButton),
      m_rowFilter(new QLineEdit)
{
    m_table->setObjectName("picker");
    m_table->setModel(m_model);
    styleTable(m_table, tr("Tables"));
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setMinimumHeight(4 * Theme::rowHeight());
    m_table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_table->setColumnWidth(TablePickerModel::Name, 280);
    m_table->setColumnWidth(TablePickerModel::Identity, 170);
    m_table->setColumnWidth(TablePickerModel::Columns, 140);

    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(0, Space::Small, 0, 0);
    column->addLayout(createSearchRow());
    column->addWidget(m_table, 1);
    column->addLayout(createEditors());
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &TablePicker::showCurrent);
    connect(m_model, &QAbstractItemModel::modelReset, this, &TablePicker::showCurrent);
    connect(m_model, &TablePickerModel::edited, this, &TablePicker::updateLabels);
    showCurrent();
}

QLayout *TablePicker::createSearchRow()
{
    auto *search = new QLineEdit;
    search->setObjectName("search");
    search->setAccessibleName(tr("Search tables"));
    search->setPlaceholderText(tr("Search tables"));
    search->addAction(themedIcon("search", Tone::Muted), QLineEdit::LeadingPosition);
    connect(search, &QLineEdit::textChanged, m_model, &TablePickerModel::search);
    auto *row = new QHBoxLayout;
    row->addWidget(search, 1);
    row->addWidget(m_count);
    for (const bool picks : {true, false}) {
        QPushButton *button =
            m_pickButtons.emplace_back(new QPushButton(picks ? tr("Tick shown") : tr("Untick shown")));
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, [this, picks] { m_model->pickShown(picks); });
        row->addWidget(button);
    }
    return row;
}

QLayout *TablePicker::createEditors()
{
    m_identity->setObjectName("identity");
    m_identity->setAccessibleName(tr("Replica identity"));
    m_identity->setPlaceholderText(tr("Replica identity"));
    m_identity->setMinimumContentsLength(22);
    m_identity->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(m_identity, &QComboBox::activated, this, [this](int place) {
        changeCurrent([&](PickerEntry &entry) {
            entry.identity = place == 0 ? std::nullopt : std::optional(m_choices.of(entry.table.oid).at(place - 1));
        });
    });
    m_columns->setObjectName("columns");
    m_columns->setAutoDefault(false);
    m_columns->setMenu(new QMenu(m_columns));
    m_rowFilter->setObjectName("rowFilter");
    m_rowFilter->setAccessibleName(tr("Row filter"));
    m_rowFilter->setPlaceholderText(m_hasLimits ? tr("Row filter, such as id > 100")
                                                : tr("Column lists and row filters need PostgreSQL 15"));
    connect(m_rowFilter, &QLineEdit::textEdited, this, [this](const QString &text) {
        changeCurrent([&](PickerEntry &entry) { entry.rowFilter = text.trimmed(); });
    });
    auto *row = new QHBoxLayout;
    row->addWidget(m_identity);
    row->addWidget(m_columns);
    row->addWidget(m_rowFilter, 1);
    return row;
}

void TablePicker::setPickable(bool isPickable)
{
    m_isPickable = isPickable;
    m_model->setPickable(isPickable);
    updateLabels();
}

void TablePicker::changeCurrent(const std::function<void(PickerEntry &)> &edit)
{
    if (m_table->currentIndex().isValid())
        m_model->change(m_table->currentIndex().row(), edit);
}

void TablePicker::showCurrent()
{
    const QModelIndex current = m_table->currentIndex();
    const PickerEntry entry = current.isValid() ? m_model->entry(current.row()) : PickerEntry();
    m_rowFilter->setText(entry.rowFilter);
    m_identity->clear();
    m_identity->setEnabled(current.isValid());
    m_columns->menu()->clear();
    updateLabels();
    if (!current.isValid())
        return;

    m_identity->addItem(tr("Keep identity: %1").arg(entry.table.identityText()));
    m_identity->setCurrentIndex(0);
    for (const IdentityChoice &choice : m_choices.of(entry.table.oid)) {
        m_identity->addItem(tr("Set identity: %1").arg(choice.appliedTo(entry.table).identityText()));
        if (entry.identity && entry.identity->index == choice.index)
            m_identity->setCurrentIndex(m_identity->count() - 1);
    }
    const qint64 oid = entry.table.oid;
    const auto read = [oid](Connection &connection, const Context &context) {
        return readColumns(connection, {oid}, context);
    };
    whenDone(m_session.run(read), this, [this, oid](const Result<QHash<qint64, QList<CatalogColumn>>> &columns) {
        if (columns && m_table->currentIndex().isValid() &&
            m_model->entry(m_table->currentIndex().row()).table.oid == oid)
            offerColumns(columns->value(oid));
    });
}

void TablePicker::offerColumns(const QList<CatalogColumn> &columns)
{
    QMenu *menu = m_columns->menu();
    menu->clear();
    const QStringList listed = m_model->entry(m_table->currentIndex().row()).columns;
    for (const CatalogColumn &column : columns) {
        QAction *action = menu->addAction(QString(column.name).replace('&', "&&"));
        action->setData(column.name);
        action->setCheckable(true);
        action->setChecked(listed.isEmpty() ? !column.isGenerated : listed.contains(column.name));
        connect(action, &QAction::triggered, this, [this, menu, action, columns] {
            QStringList ticked;
            bool isUsual = true;
            for (qsizetype place = 0; const QAction *each : menu->actions()) {
                if (each->isChecked())
                    ticked.append(each->data().toString());
                isUsual = each->isChecked() != columns[place++].isGenerated && isUsual;
            }
            if (ticked.isEmpty()) // An empty list would mean every column.
                action->setChecked(true);
            else
                changeCurrent([&](PickerEntry &entry) { entry.columns = isUsual ? QStringList() : ticked; });
        });
    }
}

void TablePicker::updateLabels()
{
    const QModelIndex current = m_table->currentIndex();
    const PickerEntry entry = current.isValid() ? m_model->entry(current.row()) : PickerEntry();
    m_columns->setText(entry.columns.isEmpty() ? tr("All columns")
                                               : formatCount(entry.columns.size(), tr("column"), tr("columns")));
    for (QWidget *editor : std::initializer_list<QWidget *>{m_columns, m_rowFilter})
        editor->setEnabled(m_hasLimits && m_isPickable && entry.isPicked);
    for (QPushButton *button : std::as_const(m_pickButtons))
        button->setEnabled(m_isPickable);
    m_count->setText(tr("%1 of %2")
                         .arg(formatCount(m_isPickable ? m_model->picked().size() : m_model->tableCount()),
                              formatCount(m_model->tableCount())));
}

} // namespace Tusk
