#include "ui/notifications/trigger_dialog.h"

#include "core/notify/table_trigger.h"
#include "ui/theme/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace Tusk {

TriggerDialog::TriggerDialog(const ConnectionConfig &config, QWidget *parent)
    : ChangeDialog(config, tr("Make a table notify"), tr("Create trigger"), parent), m_table(new QComboBox),
      m_channel(new QLineEdit), m_content(new QComboBox)
{
    m_table->setObjectName("triggerTable");
    m_channel->setObjectName("triggerChannel");
    m_content->addItems({tr("The row, or its key when the row is too big"), tr("The key alone")});
    auto *operations = new QHBoxLayout;
    operations->setSpacing(Space::Large);
    for (const QString &operation : TableTrigger().operations) {
        auto *box = m_operations[operation] = new QCheckBox(operation);
        box->setChecked(true);
        operations->addWidget(box);
        connect(box, &QCheckBox::toggled, this, &TriggerDialog::plan);
    }
    operations->addStretch();

    auto *form = new QWidget;
    auto *rows = new QFormLayout(form);
    rows->setContentsMargins({});
    rows->addRow(tr("&Table"), m_table);
    rows->addRow(tr("C&hannel"), m_channel);
    rows->addRow(tr("After"), operations);
    rows->addRow(tr("&Payload"), m_content);
    setForm(form);
    resize(820, 660);

    connect(m_channel, &QLineEdit::textEdited, this, &TriggerDialog::plan);
    connect(m_content, &QComboBox::currentIndexChanged, this, &TriggerDialog::plan);
    connect(m_table, &QComboBox::currentIndexChanged, this, [this] {
        if (!m_channel->isModified())
            m_channel->setText(m_table->currentText());
        plan();
    });
    whenDone(session().run(readTables), this, [this](const Result<QList<CatalogTable>> &tables) {
        m_tables = tables.value_or(m_tables);
        QStringList labels;
        for (const CatalogTable &table : std::as_const(m_tables))
            labels.append(table.label());
        m_table->addItems(labels);
        if (labels.isEmpty()) {
            const Error problem = tables ? Error{.message = tr("This database has no table.")} : tables.error();
            setPlanner([problem](Connection &, const Context &) -> Result<ChangePlan> { return fail(problem); });
        }
    });
}

QString TriggerDialog::channel() const
{
    return m_channel->text();
}

void TriggerDialog::plan()
{
    if (m_tables.isEmpty())
        return;
    TableTrigger trigger{
        .table = m_tables[m_table->currentIndex()], .channel = channel(), .sendsRow = m_content->currentIndex() == 0};
    trigger.operations.removeIf([this](const QString &operation) { return !m_operations[operation]->isChecked(); });
    setPlanner([trigger](Connection &, const Context &) { return planTableTrigger(trigger); });
}

} // namespace Tusk
