#include "core/change/subscription_changes.h"
#include "ui/change/change_dialog.h"
#include "ui/change/change_form.h"
#include "ui/monitor/monitored_view.h"
#include "ui/subscriptions/subscription_rows.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QSplitter>

namespace Tusk {
namespace {

/// Takes the link argument `subscription`.
class SubscriptionsView : public MonitoredView
{
public:
    explicit SubscriptionsView(ServerLink &server)
        : MonitoredView(server, new QSplitter(Qt::Vertical)),
          m_list(new Grid(tr("Subscriptions"), subscriptionColumns())),
          m_tables(new Grid(tr("The subscription's tables"), subscribedTableColumns())),
          m_tableStates(new StateStack(m_tables)), m_facts(FactRows::makeGrid(tr("The selected subscription")))
    {
        m_list->setObjectName("subscriptions");
        m_list->setSelectionMode(QAbstractItemView::SingleSelection);
        m_tables->setObjectName("tables");
        auto *lower = new QSplitter;
        lower->addWidget(m_tableStates);
        lower->addWidget(m_facts);
        lower->setSizes({740, 340});
        auto *splitter = static_cast<QSplitter *>(content());
        splitter->addWidget(m_list);
        splitter->addWidget(lower);
        splitter->setSizes({180, 540});
        keepLayout(splitter, "subscriptions/rows");
        keepLayout(lower, "subscriptions/columns");

        addTool("createSubscription", "plus", tr("New…"), [this] { create(); });
        m_enable = addTool("enableSubscription", "play", tr("Enable…"), [this] {
            openFor(tr("Enable a subscription"), tr("Enable"))->setPlanner(enableSubscription(selected()->name, true));
        });
        m_disable = addTool("disableSubscription", "pause", tr("Disable…"), [this] {
            openFor(tr("Disable a subscription"), tr("Disable"))
                ->setPlanner(enableSubscription(selected()->name, false));
        });
        m_refresh = addTool("refreshSubscription", "refresh", tr("Refresh…"), [this] { refresh(); });
        m_skip = addTool("skipTransaction", "follow", tr("Skip…"), [this] { skip(); });
        m_drop = addTool("dropSubscription", "trash", tr("Drop…"), [this] { drop(); });
        tools().row()->addStretch();
        addTool("diagnose", "doctor", tr("Examine"), [this] { Q_EMIT navigationRequested({"doctor"}); });
        for (QAction *action : {m_enable, m_disable, m_refresh, m_skip, m_drop}) {
            action->setEnabled(false);
            m_list->addAction(action);
        }

        connect(m_list, &Grid::selectedKeysChanged, this, [this] { showSelected(); });
        showBadgeFor(Alert::Subject::Subscription);
        explainMissingRights();
    }

    void open(const QVariantMap &arguments) override
    {
        m_wanted = arguments.value("subscription").toString();
        refreshView();
    }

private:
    void present(const Observation &observation) override
    {
        QList<GridRow> rows;
        QString wantedKey;
        for (const Subscription &each : observation.snapshot.subscriptions) {
            rows.append(subscriptionRow(each, findAlert(monitor().alerts(), Alert::Subject::Subscription, each.name)));
            wantedKey = each.name == m_wanted ? rows.last().key : wantedKey;
        }
        m_list->setRows(rows);
        if (!wantedKey.isEmpty())
            m_wanted.clear();
        if (!wantedKey.isEmpty() || (!selected() && !rows.isEmpty()))
            m_list->selectKeys({wantedKey.isEmpty() ? rows.first().key : wantedKey});
        for (Grid *grid : {m_list, m_tables, m_facts})
            grid->setStale(isStale());
        showSelected();

        if (!rows.isEmpty())
            states().showContent();
        else if (showEmpty("subscriptions", tr("No subscriptions"),
                           tr("A subscription makes this server follow publications on another.")))
            states().addButton(tr("Create a subscription…"), [this] { create(); });
    }

    void changed() override
    {
        m_tablesState.clear();
        MonitoredView::changed();
    }

    const Subscription *selected() const
    {
        const QList<Subscription> &all = monitor().latest()->snapshot.subscriptions;
        const auto found = std::ranges::find(all, m_list->selectedKeys().value(0), subscriptionKey);
        return found == all.end() ? nullptr : &*found;
    }

    void showSelected()
    {
        const Subscription *subscription = selected();
        m_facts->setRows(subscription ? subscriptionFacts(*subscription) : QList<GridRow>());
        m_enable->setEnabled(subscription && !subscription->isEnabled);
        m_disable->setEnabled(subscription && subscription->isEnabled);
        m_refresh->setEnabled(subscription && subscription->isEnabled);
        enableFrom(m_skip, 15, subscription);
        m_drop->setEnabled(subscription);
        if (subscription)
            loadTables(*subscription);
    }

    void loadTables(const Subscription &subscription)
    {
        const QString key = subscriptionKey(subscription);
        if (std::exchange(m_tablesKey, key) != key) {
            m_tableStates->showLoading(tr("Reading its tables…"));
            m_otherDatabase.reset();
            m_tablesState.clear();
        }
        // There can be tens of thousands, so they are read again only while some may be changing.
        const QString state = QString("%1 %2").arg(subscription.oid).arg(subscription.tables.value_or(-1));
        if (m_isLoadingTables || isStale() || (state == m_tablesState && subscription.tablesSyncing == 0))
            return;
        if (!subscription.tables && !m_otherDatabase)
            m_otherDatabase = std::make_unique<Session>(server().config().withDatabase(subscription.database));
        m_isLoadingTables = true;
        const auto read = [oid = subscription.oid](Connection &connection, const Context &context) {
            return readSubscriptionTables(connection, oid, context.within(15s));
        };
        whenDone((m_otherDatabase ? *m_otherDatabase : server().session()).run(read), this,
                 [this, key, state](const Result<QList<SubscriptionTable>> &tables) {
                     m_isLoadingTables = false;
                     if (key != m_tablesKey)
                         showSelected();
                     else if (!tables)
                         m_tableStates->showError(tr("Cannot read its tables"), tables.error());
                     else
                         showTables(*tables, state);
                 });
    }

    void showTables(const QList<SubscriptionTable> &tables, const QString &state)
    {
        QList<GridRow> rows;
        std::ranges::transform(tables, std::back_inserter(rows), subscribedTableRow);
        m_tables->setRows(rows);
        m_tablesState = std::ranges::count(tables, 'r', &SubscriptionTable::state) == tables.size() ? state : QString();
        if (rows.isEmpty())
            m_tableStates->showEmpty("subscriptions", tr("No tables"), tr("Refresh it to pick up the published ones."));
        else
            m_tableStates->showContent();
    }

    ChangeDialog *openFor(const QString &title, const QString &verb)
    {
        return openChange(title, verb, selected()->database);
    }

    void create()
    {
        auto *form = new ChangeForm(openChange(tr("Create a subscription"), tr("Create")), server().serverVersion());
        QLineEdit *name = form->addText("name", tr("Name"));
        QLineEdit *publisher =
            form->addText("publisher", tr("Publisher"), {}, tr("host=… dbname=… user=…, as this server reaches it"));
        QLineEdit *password =
            form->addText("password", tr("Password"), {}, tr("Unless the server has it in its own .pgpass"));
        password->setEchoMode(QLineEdit::Password);
        QLineEdit *publications = form->addText("publications", tr("Publications"), {}, tr("With commas between them"));
        QLineEdit *slot = form->addText("slot", tr("Slot"), {}, tr("The subscription's name"));
        QCheckBox *createsSlot = form->addCheck("createSlot", tr("Create the slot"), true);
        QCheckBox *copiesData = form->addCheck("copyData", tr("Copy the rows that exist"), true);
        QCheckBox *isEnabled = form->addCheck("enabled", tr("Start at once"), true);
        const QList<QCheckBox *> options{
            form->addCheck("binary", tr("Send values in binary"), false, 14),
            form->addCheck("two_phase", tr("Apply prepared transactions"), false, 15),
            form->addCheck("disable_on_error", tr("Disable itself on an error"), false, 15),
            form->addCheck("failover", tr("Synchronize its slot to standbys"), false, 17)};
        form->start([=, this] {
            NewSubscription wanted{.name = m_wanted = name->text(),
                                   .publisher = publisher->text(),
                                   .password = password->text(),
                                   .publications = commaSeparatedNames(publications->text()),
                                   .slotName = slot->text(),
                                   .createsSlot = createsSlot->isChecked(),
                                   .copiesData = copiesData->isChecked(),
                                   .isEnabled = isEnabled->isChecked()};
            for (const QCheckBox *option : options) {
                if (option->isChecked())
                    wanted.options.insert(option->objectName(), "true");
            }
            return createSubscription(wanted);
        });
    }

    void refresh()
    {
        auto *form = new ChangeForm(openFor(tr("Refresh a subscription"), tr("Refresh")), server().serverVersion());
        QCheckBox *copiesData = form->addCheck("copyData", tr("Copy the rows that new tables already have"), true);
        form->start(
            [copiesData, name = selected()->name] { return refreshSubscription(name, copiesData->isChecked()); });
    }

    void skip()
    {
        auto *form = new ChangeForm(openFor(tr("Skip a transaction"), tr("Skip")), server().serverVersion());
        QLineEdit *lsn = form->addText("lsn", tr("Finish LSN"));
        lsn->setFont(Theme::monospace());
        form->start([lsn, name = selected()->name] { return skipTransaction(name, lsn->text()); });
    }

    void drop()
    {
        auto *form = new ChangeForm(openFor(tr("Drop a subscription"), tr("Drop")), server().serverVersion());
        QCheckBox *keepsSlot = form->addCheck("keepSlot", tr("Leave the slot alone, as when the publisher is gone"));
        form->start([keepsSlot, name = selected()->name] { return dropSubscription(name, keepsSlot->isChecked()); });
    }

    Grid *m_list;
    Grid *m_tables;
    StateStack *m_tableStates;
    Grid *m_facts;
    QAction *m_enable, *m_disable, *m_refresh, *m_skip, *m_drop;
    QString m_wanted; ///< To select once it is there.

    std::unique_ptr<Session> m_otherDatabase;
    QString m_tablesKey;
    QString m_tablesState;
    bool m_isLoadingTables = false;
};

const bool subscriptionsRegistered =
    ViewType::add<SubscriptionsView>({"subscriptions", QT_TR_NOOP("Subscriptions"), 60, true});

} // namespace
} // namespace Tusk
