#include "core/change/slot_changes.h"
#include "protocol/replication/plugins.h"
#include "ui/change/change_dialog.h"
#include "ui/change/change_form.h"
#include "ui/charts/line_painter.h"
#include "ui/monitor/monitored_view.h"
#include "ui/slots/history_panel.h"
#include "ui/slots/slot_rows.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QHeaderView>
#include <QSplitter>
#include <QStyledItemDelegate>

namespace Tusk {
namespace {

class SparklineDelegate : public QStyledItemDelegate
{
public:
    SparklineDelegate(const ServerMonitor &monitor, QObject *parent) : QStyledItemDelegate(parent), m_monitor(monitor)
    {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        const Observation *latest = m_monitor.latest();
        const QList<ChartPoint> points = latest->slotTrends.value(index.data(Grid::KeyRole).toString()).retained;
        if (!points.isEmpty())
            paintSparkline(*painter, option.rect.adjusted(Space::Small, Space::Tiny, -Space::Small, -Space::Tiny),
                           points, {std::min(points.first().time, latest->time() - 30'000), latest->time()},
                           Theme::color(m_monitor.error() ? Tone::Muted : Tone::Accent));
    }

private:
    const ServerMonitor &m_monitor;
};

QComboBox *addPluginChoice(ChangeForm &form, const QString &first)
{
    QStringList plugins = QStringList{first} + knownPluginNames();
    plugins.removeDuplicates();
    QComboBox *choice = form.addChoice("plugin", tr("Plugin"), plugins);
    choice->setEditable(true);
    return choice;
}

/// Takes the link argument `slot`.
class SlotsView : public MonitoredView
{
public:
    explicit SlotsView(ServerLink &server)
        : MonitoredView(server, new QSplitter(Qt::Vertical)), m_table(new Grid(tr("Replication slots"), slotColumns())),
          m_facts(FactRows::makeGrid(tr("The selected slot"))), m_lower(new QSplitter)
    {
        m_table->setObjectName("slots");
        m_table->setItemDelegateForColumn(SparklineColumn, new SparklineDelegate(monitor(), this));
        m_table->sortByColumn(0, Qt::AscendingOrder);
        m_lower->addWidget(m_facts);
        auto *splitter = static_cast<QSplitter *>(content());
        splitter->addWidget(m_table);
        splitter->addWidget(m_lower);
        splitter->setSizes({220, 500});
        keepLayout(splitter, "slots/rows");

        addTool("createSlot", "plus", tr("New…"), [this] { create(); });
        m_copy = addTool("copySlot", "copy", tr("Copy slot…"), [this] { copy(); });
        m_advance = addTool("advanceSlot", "follow", tr("Advance…"), [this] { advance(); });
        m_disconnect = addTool("disconnectSlot", "stop", tr("End connection…"), [this] {
            openChange(tr("End the consumer's connection"), tr("End it"))
                ->setPlanner(disconnectConsumer(selected()->name));
        });
        m_drop = addTool("dropSlot", "trash", tr("Drop…"),
                         [this] { openChange(tr("Drop a slot"), tr("Drop"))->setPlanner(dropSlot(selected()->name)); });
        tools().row()->addStretch();
        m_pending = addTool("showPending", "changes", tr("Show pending changes"),
                            [this] { Q_EMIT navigationRequested({"changes", {{"copyOf", selected()->name}}}); });
        m_table->addActions({m_pending, m_copy, m_advance, m_disconnect, m_drop});

        connect(m_table, &Grid::selectedKeysChanged, this, [this] { showSelected(); });
        connect(&monitor(), &ServerMonitor::updated, this, [this] { updateActions(); });
        updateActions();
        showBadgeFor(Alert::Subject::Slot);
        explainMissingRights();
    }

    void open(const QVariantMap &arguments) override
    {
        m_wanted = arguments.value("slot").toString();
        refreshView();
    }

private:
    void present(const Observation &observation) override
    {
        QList<GridRow> rows;
        for (const Slot &slot : observation.snapshot.slots)
            rows.append(slotRow(slot, observation.slotTrends[slot.name],
                                findAlert(monitor().alerts(), Alert::Subject::Slot, slot.name)));
        if (!m_history) { // Charts are costly to make, and this view exists from the start, for its badge.
            m_lower->insertWidget(0, m_history = new HistoryPanel(monitor()));
            m_lower->setStretchFactor(0, 1);
            m_lower->setSizes({740, 340});
            keepLayout(m_lower, "slots/columns");
        }
        m_table->setRows(rows);
        m_table->setStale(isStale());
        m_table->viewport()->update(m_table->columnViewportPosition(SparklineColumn), 0,
                                    m_table->columnWidth(SparklineColumn), m_table->rowHeight(0) * int(rows.size()));
        if (observation.snapshot.slot(m_wanted))
            m_table->selectKeys({std::exchange(m_wanted, {})});
        showSelected();

        if (!rows.isEmpty())
            states().showContent();
        else if (showEmpty("slots", tr("No replication slots"),
                           tr("A slot keeps WAL for one consumer until it has read it. Nothing is held back here.")))
            states().addButton(tr("Create a slot…"), [this] { create(); });
    }

    const Slot *selected() const
    {
        const QStringList keys = m_table->selectedKeys();
        return keys.size() == 1 && monitor().latest() ? monitor().latest()->snapshot.slot(keys.first()) : nullptr;
    }

    void showSelected()
    {
        const Observation &latest = *monitor().latest();
        const Slot *slot = selected();
        m_facts->setRows(slot ? slotFacts(*slot, latest.slotTrends[slot->name], latest.snapshot.time)
                              : QList<GridRow>());
        m_facts->setStale(isStale());
        m_facts->setVisible(slot);
        m_history->setSlots(m_table->selectedKeys());
        updateActions();
    }

    void updateActions()
    {
        const Slot *slot = selected();
        const bool isReadable = slot && slot->retained && !slot->isOurs();
        enableFrom(m_copy, 12, isReadable);
        enableFrom(m_advance, 11, isReadable);
        enableFrom(m_pending, 12, isReadable && slot->isLogical);
        m_disconnect->setEnabled(slot && slot->isActive());
        m_drop->setEnabled(slot && !slot->isTemporary);
    }

    void create()
    {
        auto *form = new ChangeForm(openChange(tr("Create a slot"), tr("Create")), server().serverVersion());
        QLineEdit *name = form->addText("name", tr("Name"), {}, tr("Lower-case letters, digits and underscores"));
        QComboBox *type = form->addChoice("type", tr("Type"), {tr("Logical"), tr("Physical")});
        QComboBox *plugin = addPluginChoice(*form, "pgoutput");
        QCheckBox *twoPhase = form->addCheck("twoPhase", tr("Decode prepared transactions"), false, 14);
        QCheckBox *failover = form->addCheck("failover", tr("Synchronize to standbys, for failover"), false, 17);
        QCheckBox *reserves = form->addCheck("reserve", tr("Keep WAL from now on, not from its first use"));
        form->start([=, this] {
            const bool isPhysical = type->currentIndex() == 1;
            for (QWidget *field : std::initializer_list<QWidget *>{plugin, twoPhase, failover, reserves})
                form->rows()->setRowVisible(field, isPhysical == (field == reserves));
            m_wanted = name->text();
            return createSlot({name->text(), isPhysical, plugin->currentText().trimmed(), twoPhase->isChecked(),
                               failover->isChecked(), reserves->isChecked()});
        });
    }

    void copy()
    {
        const Slot slot = *selected();
        auto *form = new ChangeForm(openChange(tr("Copy a slot"), tr("Copy"), slot.database), server().serverVersion());
        QLineEdit *name = form->addText("name", tr("Name"), slot.name.left(58) + "_copy");
        QComboBox *plugin = slot.isLogical ? addPluginChoice(*form, slot.plugin) : nullptr;
        form->start([=] { return copySlot(slot.name, name->text(), plugin ? plugin->currentText().trimmed() : ""); });
    }

    void advance()
    {
        const Slot slot = *selected();
        auto *form =
            new ChangeForm(openChange(tr("Advance a slot"), tr("Advance"), slot.database), server().serverVersion());
        QLineEdit *target = form->addText("lsn", tr("To LSN"), monitor().latest()->snapshot.server.position.toString());
        target->setFont(Theme::monospace());
        form->start([=] { return advanceSlot(slot.name, target->text()); });
    }

    Grid *m_table;
    Grid *m_facts;
    QSplitter *m_lower;
    HistoryPanel *m_history = nullptr;
    QAction *m_copy, *m_advance, *m_disconnect, *m_drop, *m_pending;
    QString m_wanted; ///< To select once it is there.
};

const bool slotsRegistered = ViewType::add<SlotsView>({"slots", QT_TR_NOOP("Slots"), 40, true});

} // namespace
} // namespace Tusk
