#include "ui/notifications/channel_panel.h"

#include "ui/charts/line_painter.h"
#include "ui/notifications/channel_model.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QStyledItemDelegate>
#include <QTimer>
#include <QTreeView>

namespace Tusk {
namespace {

class ChannelDelegate : public QStyledItemDelegate
{
public:
    ChannelDelegate(const ChannelModel &model, QObject *parent) : QStyledItemDelegate(parent), m_model(model) {}

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override { return {0, Theme::rowHeight()}; }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        if (index.column() != ChannelModel::Rate || m_model.activityAt(index).count == 0)
            return;
        const QList<ChartPoint> points = m_model.activityAt(index).rate.points(Timestamp::now().unixMillis());
        paintSparkline(*painter, option.rect.adjusted(Space::Small, Space::Tiny, -Space::Tiny, -Space::Tiny), points,
                       {points.first().time, points.last().time}, Theme::color(Tone::Accent));
    }

private:
    const ChannelModel &m_model;
};

} // namespace

ChannelPanel::ChannelPanel() : m_model(new ChannelModel(this)), m_entry(new QLineEdit), m_tree(new QTreeView)
{
    m_entry->setObjectName("newChannel");
    m_entry->setPlaceholderText(tr("Channel to listen on"));
    m_entry->setAccessibleName(m_entry->placeholderText());
    const auto makeAction = [this](const char *name, const char *icon, const QString &title) {
        auto *action = new QAction(themedIcon(icon), title, this);
        action->setObjectName(name);
        return action;
    };
    QAction *add = makeAction("addChannel", "plus", tr("Listen on this channel"));
    QAction *remove = makeAction("removeChannel", "trash", tr("Stop listening on the selected channel"));
    QAction *find = makeAction("findChannels", "search", tr("Find channels…"));
    find->setIconText(tr("Find…"));
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    remove->setEnabled(false);
    m_tree->addAction(remove);

    auto *strip = new ToolStrip;
    strip->row()->addWidget(m_entry, 1);
    strip->addButton(add, Qt::ToolButtonIconOnly);
    strip->addButton(remove, Qt::ToolButtonIconOnly);
    strip->addButton(find);
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(strip);
    column->addWidget(m_tree);
    setFocusProxy(m_entry);
    setUpTree();

    const auto selected = [this] { return m_tree->selectionModel()->selectedRows().value(0); };
    connect(m_entry, &QLineEdit::returnPressed, add, &QAction::trigger);
    connect(add, &QAction::triggered, this, [this] { Q_EMIT addRequested(m_entry->text()); });
    connect(find, &QAction::triggered, this, &ChannelPanel::findRequested);
    connect(remove, &QAction::triggered, this, [this, selected] {
        const QStringList channels = m_model->channelsAt(selected());
        m_tree->selectionModel()->clear();
        Q_EMIT removeRequested(channels);
    });
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this, remove, selected] {
        const QModelIndex index = selected();
        remove->setEnabled(index.isValid());
        Q_EMIT picked(m_model->pathOf(index), index.isValid() ? m_model->channelsAt(index) : QStringList());
    });
}

void ChannelPanel::setUpTree()
{
    m_tree->setObjectName("channelTree");
    m_tree->setAccessibleName(tr("Channels"));
    m_tree->setModel(m_model);
    m_tree->setItemDelegate(new ChannelDelegate(*m_model, m_tree));
    m_tree->setUniformRowHeights(true);
    m_tree->setIndentation(Space::Large);
    m_tree->header()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    const int digit = fontMetrics().horizontalAdvance('0');
    m_tree->setColumnWidth(ChannelModel::Name, 18 * digit);
    m_tree->setColumnWidth(ChannelModel::Count, 8 * digit);
    m_tree->setColumnWidth(ChannelModel::Rate, 8 * digit);

    offerActionsAsMenu(m_tree);
    m_tree
        ->addAction(tr("Copy name"), QKeySequence::Copy, this,
                    [this] { QApplication::clipboard()->setText(m_model->pathOf(m_tree->currentIndex())); })
        ->setShortcutContext(Qt::WidgetShortcut);
    m_tree->addAction(tr("Show all channels"), Qt::Key_Escape, m_tree, &QTreeView::clearSelection)
        ->setShortcutContext(Qt::WidgetShortcut);

    connect(m_model, &ChannelModel::rowsInserted, m_tree, [this](const QModelIndex &parent) {
        if (m_model->rowCount(parent) == 1)
            m_tree->expand(parent);
    });
    auto *tick = new QTimer(this); // The sparklines move on even when nothing arrives.
    connect(tick, &QTimer::timeout, m_tree->viewport(), qOverload<>(&QWidget::update));
    tick->start(RateWindow::StepMillis / 2);
}

void ChannelPanel::clearEntry()
{
    m_entry->clear();
}

} // namespace Tusk
