#include "ui/query/parameter_panel.h"

#include "core/query/result_cache.h"
#include "core/query/script_outline.h"
#include "core/query/type_lookups.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QStandardItemModel>

namespace Tusk {

ParameterPanel::ParameterPanel(ResultCache &cache, QWidget *parent)
    : QScrollArea(parent), m_cache(cache), m_types(new QStandardItemModel(this))
{
    auto *content = new QWidget;
    m_column = new QVBoxLayout(content);
    m_column->setContentsMargins(Space::Medium, Space::Small, Space::Medium, Space::Small);
    m_column->addWidget(plainLabel(tr("Parameters"), "heading"));
    m_column->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setMinimumWidth(400);
    setFocusPolicy(Qt::NoFocus);
    m_types->appendRow(new QStandardItem(tr("inferred")));
    hide();
}

void ParameterPanel::loadTypes()
{
    m_cache.lookUp(parameterTypesLookup(), this, [this](const QList<QStringList> &found) {
        for (const QStringList &type : m_types->rowCount() == 1 ? found : QList<QStringList>()) {
            auto *item = new QStandardItem(type[0]);
            item->setData(type[1].toUInt(), Qt::UserRole);
            m_types->appendRow(item);
        }
    });
}

void ParameterPanel::addRow()
{
    const qsizetype index = m_rows.size();
    const QString number = QString::number(index + 1);
    const Fields fields{new QWidget, new QLineEdit, new QComboBox, new QCheckBox("NULL")};
    fields.value->setObjectName("value" + number);
    fields.value->setAccessibleName(tr("Value of $%1").arg(number));
    fields.value->setFont(Theme::monospace());
    fields.value->setMaxLength(INT_MAX);
    fields.type->setObjectName("type" + number);
    fields.type->setAccessibleName(tr("Type of $%1").arg(number));
    fields.type->setModel(m_types);
    fields.type->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    fields.type->setMinimumContentsLength(8);
    fields.isNull->setObjectName("null" + number);
    fields.isNull->setAccessibleName(tr("$%1 is NULL").arg(number));
    connect(fields.isNull, &QCheckBox::toggled, fields.value, &QWidget::setDisabled);
    connect(fields.value, &QLineEdit::textChanged, this, [this, index] { m_rows[index].isSeen = true; });

    auto *row = new QHBoxLayout(fields.row);
    row->setContentsMargins({});
    QLabel *name = plainLabel('$' + number, "muted");
    name->setMinimumWidth(Space::Huge);
    row->addWidget(name);
    row->addWidget(fields.value, 1);
    row->addWidget(fields.type);
    row->addWidget(fields.isNull);
    m_column->insertWidget(m_column->count() - 1, fields.row);
    m_rows.append(fields);
}

void ParameterPanel::setCount(int count)
{
    if (count > 0 && m_types->rowCount() == 1)
        loadTypes();
    while (m_rows.size() < std::min(count, MostParameters))
        addRow();
    for (qsizetype index = 0; index < m_rows.size(); ++index)
        m_rows[index].row->setVisible(index < count);
    setVisible(count > 0);
}

Result<QList<Frontend::Parameter>> ParameterPanel::parametersFor(const QString &sql)
{
    const int count = ScriptOutline(sql).parameterCount;
    if (count > MostParameters)
        return fail(Error::Kind::Refused, tr("The console takes up to %1 parameters.").arg(MostParameters));
    if (count > m_rows.size())
        setCount(count);

    QList<Frontend::Parameter> parameters;
    QList<qsizetype> unfilled;
    for (qsizetype index = 0; index < count; ++index) {
        Fields &fields = m_rows[index];
        const bool isNull = fields.isNull->isChecked();
        if (!isNull && !std::exchange(fields.isSeen, true))
            unfilled.append(index);
        parameters.append({isNull ? std::nullopt : std::optional(fields.value->text().toUtf8()),
                           fields.type->currentData().toUInt()});
    }
    if (unfilled.isEmpty())
        return parameters;
    m_rows[unfilled.first()].value->setFocus();
    return fail(Error::Kind::Input, tr("Give $%1 a value.").arg(unfilled.first() + 1),
                tr("Run again to send empty text."));
}

} // namespace Tusk
