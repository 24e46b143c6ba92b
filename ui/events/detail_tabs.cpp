#include "ui/events/detail_tabs.h"

#include "core/event/event_text.h"
#include "core/listing/event_row.h"
#include "core/text/units.h"
#include "protocol/base/text.h"
#include "ui/events/row_tab.h"
#include "ui/theme/theme.h"
#include "ui/value/hex_view.h"
#include "ui/widgets/basics.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QTreeWidget>

namespace Tusk {

constexpr int OffsetRole = Qt::UserRole;
constexpr int SizeRole = Qt::UserRole + 1;

DetailTabs::DetailTabs()
    : m_row(new RowTab), m_fields(new QTreeWidget), m_bytes(new HexView), m_caption(plainLabel({}, "muted")),
      m_heading(plainLabel({}, "muted"))
{
    setObjectName("detailTabs");
    m_fields->setObjectName("messageFields");
    m_fields->setAccessibleName(tr("The message's fields"));
    m_fields->setHeaderLabels({tr("Field"), tr("Value")});
    m_fields->setUniformRowHeights(true);
    m_fields->setColumnWidth(0, 200);
    setCopyHandler(m_fields, [this] {
        if (const QTreeWidgetItem *field = m_fields->currentItem())
            QApplication::clipboard()->setText(field->text(1));
    });
    offerActionsAsMenu(m_fields);

    auto *bytesTab = new QWidget;
    m_bytes->setObjectName("messageBytes");
    m_caption->setContentsMargins(Space::Small, Space::Tiny, Space::Small, Space::Tiny);
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QVBoxLayout *column = flushColumn(bytesTab);
    column->addWidget(m_bytes);
    column->addWidget(m_caption);

    addTab(m_row, tr("Row"));
    addTab(m_fields, tr("Message"));
    addTab(bytesTab, tr("Bytes"));
    m_heading->setObjectName("detailHeading");
    m_heading->setContentsMargins(0, 0, Space::Medium, Space::Small - 1); // On the tabs' baseline.
    setCornerWidget(m_heading);
    connect(m_fields, &QTreeWidget::currentItemChanged, this, &DetailTabs::highlight);
    connect(m_bytes, &HexView::byteClicked, this, &DetailTabs::selectFieldAt);
}

void DetailTabs::showDetail(const EventDetail &detail)
{
    constexpr int HeadingWidth = 260;
    QString heading = (toQString(kindLabel(detail.kind)) + ' ' + detail.subject).trimmed();
    if (detail.fate != Capture::Fate::Stands)
        heading += " · " + describeFate(detail.fate);
    m_heading->setText(fontMetrics().elidedText(heading, Qt::ElideMiddle, HeadingWidth));
    m_row->showDetail(detail);
    m_bytes->setBytes(detail.payload);
    listFields(detail);
    highlight(nullptr);
}

void DetailTabs::listFields(const EventDetail &detail)
{
    const auto makeItem = [font = Theme::monospace()](const QString &name, const QString &value) {
        auto *item = new QTreeWidgetItem({name, value});
        item->setFont(1, font);
        return item;
    };
    QTreeWidgetItem root;
    if (detail.isFromPlugin)
        root.addChildren({makeItem(tr("WAL position"), detail.recordLsn.toString()),
                          makeItem(tr("Sent at"), detail.recordTime.toString())});
    QList<QTreeWidgetItem *> parents = {&root};
    for (const MessageField &field : detail.fields) {
        QTreeWidgetItem *item = makeItem(field.name, field.value);
        item->setData(0, OffsetRole, field.offset);
        item->setData(0, SizeRole, field.size);
        parents.resize(std::min<qsizetype>(field.depth + 1, parents.size()));
        parents.last()->addChild(item);
        parents.append(item);
    }
    m_fields->clear();
    m_fields->addTopLevelItems(root.takeChildren());
    m_fields->expandToDepth(0);
}

void DetailTabs::highlight(const QTreeWidgetItem *field)
{
    const qint64 offset = field ? field->data(0, OffsetRole).toLongLong() : 0;
    const qint64 size = field ? field->data(0, SizeRole).toLongLong() : 0;
    m_bytes->setHighlight(offset, size);
    QStringList path;
    for (; field; field = field->parent())
        path.prepend(field->text(0));
    const auto bytes = [](qint64 count) { return formatCount(count, tr("byte"), tr("bytes")); };
    m_caption->setText(size > 0 ? tr("%1: %2 at offset %3").arg(path.join(" › "), bytes(size), QString::number(offset))
                                : tr("%1. Click one to see its field.").arg(bytes(m_bytes->bytes().size())));
}

void DetailTabs::selectFieldAt(qsizetype offset)
{
    QTreeWidgetItem *innermost = nullptr;
    for (QTreeWidgetItemIterator each(m_fields); *each; ++each) {
        const qint64 start = (*each)->data(0, OffsetRole).toLongLong();
        if (offset >= start && offset < start + (*each)->data(0, SizeRole).toLongLong())
            innermost = *each;
    }
    m_fields->setCurrentItem(innermost);
}

} // namespace Tusk
