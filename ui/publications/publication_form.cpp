#include "ui/publications/publication_form.h"

#include "ui/change/change_dialog.h"
#include "ui/publications/table_picker.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/state_stack.h"

#include <QListWidget>
#include <QPushButton>
#include <QTabWidget>

namespace Tusk {

PublicationForm::PublicationForm(ChangeDialog *dialog, int serverVersion, std::optional<Publication> before)
    : ChangeForm(dialog, serverVersion), m_before(std::move(before)),
      m_picker(new TablePicker(dialog->session(), serverVersion)), m_schemas(new QListWidget), m_tabs(new QTabWidget),
      m_states(new StateStack(m_tabs))
{
    const Publication initial = m_before.value_or(Publication{.operations = publishableOperations(serverVersion)});
    m_name = addText("name", tr("Name"), initial.name);
    m_scope = addChoice("scope", tr("Publish"), {tr("Chosen tables and schemas"), tr("All tables, also future ones")});
    m_scope->setCurrentIndex(initial.hasAllTables);
    m_scope->setEnabled(!m_before);
    auto *operations = new QHBoxLayout;
    for (const QString operation : {"insert", "update", "delete", "truncate"})
        operations->addWidget(m_operations.emplace_back(makeCheck(qPrintable(operation), operation.toUpper(),
                                                                  initial.operations.contains(operation),
                                                                  operation == u"truncate" ? 11 : 10)));
    auto *options = new QHBoxLayout;
    options->addWidget(m_viaRoot = makeCheck("viaRoot", tr("Partitions as their root"), initial.viaPartitionRoot, 13));
    options->addWidget(m_generated = makeCheck("generated", tr("Generated columns"), initial.hasGeneratedColumns, 18));
    for (QHBoxLayout *row : {operations, options}) {
        row->setSpacing(Space::Large);
        row->addStretch();
        rows()->addRow(row == operations ? tr("Operations") : tr("Options"), row);
    }

    m_schemas->setObjectName("schemas");
    m_schemas->setAccessibleName(tr("Schemas"));
    m_schemas->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_tabs->addTab(m_picker, tr("Tables"));
    m_tabs->addTab(m_schemas,
                   serverVersion >= 150000 ? tr("Whole schemas") : tr("Whole schemas (needs PostgreSQL 15)"));
    m_states->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    rows()->addRow(m_states);
    const auto showScope = [this, serverVersion] {
        m_picker->setPickable(m_scope->currentIndex() == 0);
        m_tabs->setTabEnabled(1, m_scope->currentIndex() == 0 && serverVersion >= 150000);
    };
    showScope();
    connect(m_scope, &QComboBox::currentIndexChanged, this, showScope);
    connect(&m_picker->model(), &TablePickerModel::edited, this, &ChangeForm::replan);
    connect(m_schemas, &QListWidget::itemChanged, this, &ChangeForm::replan);
    connect(dialog, &ChangeDialog::refused, this, [this, dialog](const Error &error, Banner *banner) {
        if (error.fix.isEmpty())
            return;
        banner->addButton(tr("Include the fix"), [this, dialog] {
            PublicationEdit mended = edit();
            mended.mendsIdentities = true;
            dialog->setPlanner(editPublication(mended));
        });
    });
    dialog->resize(1200, 660);
    start([this] { return editPublication(edit()); });
    dialog->putPreviewBesideForm();
    load(dialog);
}

void PublicationForm::load(ChangeDialog *dialog)
{
    struct Catalog
    {
        QList<CatalogTable> tables;
        IdentityChoices choices;
        QStringList schemas;
    };
    const auto read = [](Connection &connection, const Context &context) -> Result<Catalog> {
        TUSK_TRY(tables, readTables(connection, context));
        TUSK_TRY(choices, IdentityChoices::read(connection, context));
        TUSK_TRY(schemas, readSchemas(connection, context));
        return Catalog{tables, choices, schemas};
    };
    m_states->showLoading(tr("Reading the tables…"));
    whenDone(dialog->session().run(read), this, [this, dialog](const Result<Catalog> &catalog) {
        if (!catalog) {
            m_states->showError(tr("Cannot read the tables"), catalog.error());
            m_states->addButton(tr("Try again"), [this, dialog] { load(dialog); });
            return;
        }
        m_picker->setIdentityChoices(catalog->choices);
        m_picker->model().setTables(catalog->tables, m_before.value_or(Publication()).tables);
        offerSchemas(catalog->schemas);
        m_isLoaded = true;
        m_states->showContent();
    });
}

void PublicationForm::offerSchemas(const QStringList &schemas)
{
    for (const QString &schema : schemas) {
        auto *item = new QListWidgetItem(schema);
        item->setCheckState(m_before && m_before->schemas.contains(schema) ? Qt::Checked : Qt::Unchecked);
        m_schemas->addItem(item);
    }
}

PublicationEdit PublicationForm::edit() const
{
    Publication wanted = m_before.value_or(Publication());
    wanted.name = m_name->text();
    wanted.hasAllTables = m_scope->currentIndex() == 1;
    wanted.viaPartitionRoot = m_viaRoot->isChecked();
    wanted.hasGeneratedColumns = m_generated->isChecked();
    wanted.operations.clear();
    for (const QCheckBox *operation : m_operations) {
        if (operation->isChecked())
            wanted.operations.append(operation->objectName());
    }
    if (m_isLoaded) { // Until then, the empty lists do not mean that everything was unticked.
        wanted.tables = m_picker->model().picked();
        wanted.schemas.clear();
        for (int row = 0; row < m_schemas->count() && !wanted.hasAllTables; ++row) {
            if (m_schemas->item(row)->checkState() == Qt::Checked)
                wanted.schemas.append(m_schemas->item(row)->text());
        }
    }
    return {m_before, wanted, m_picker->model().identities()};
}

} // namespace Tusk
