#include "core/doctor/checkup.h"
#include "core/stream/stream_queries.h"
#include "core/text/units.h"
#include "platform/desktop.h"
#include "ui/monitor/monitored_view.h"
#include "ui/overview/problem_list.h"
#include "ui/overview/server_tiles.h"
#include "ui/overview/thresholds_dialog.h"
#include "ui/overview/topology_diagram.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QPointer>
#include <QScrollArea>

namespace Tusk {
namespace {

Problem problemOf(const Alert &alert)
{
    const bool isSlot = alert.subject == Alert::Subject::Slot;
    return {alert.isCritical ? Tone::Danger : Tone::Warning, alert.text,
            isSlot ? tr("Show slot") : tr("Show subscription"),
            isSlot ? Destination{"slots", {{"slot", alert.name}}}
                   : Destination{"subscriptions", {{"subscription", alert.name}}}};
}

Problem problemOf(const Doctor::Finding &finding)
{
    return {finding.severity == Doctor::Severity::Error ? Tone::Danger : Tone::Warning,
            finding.summary,
            tr("Examine"),
            {"doctor", {{"finding", finding.id}}}};
}

/// Said even with no alert: the disk may be smaller than any threshold.
Problem largestSlot(const Snapshot &snapshot, bool isAllWell)
{
    const auto largest = std::ranges::max_element(snapshot.slots, {}, &Slot::retained);
    const Tone tone = isAllWell ? Tone::Good : Tone::Accent;
    const QString lead = isAllWell ? tr("No alerts.") + ' ' : QString();
    if (largest == snapshot.slots.end() || !largest->retained)
        return {tone, lead + tr("No slot is holding back WAL.")};
    return {tone,
            lead + tr("Slot %1 retains the most WAL, %2.")
                       .arg(largest->name, formatBytes(double(largest->retained.value_or(0)))),
            tr("Show slot"),
            {"slots", {{"slot", largest->name}}}};
}

class OverviewView : public MonitoredView
{
public:
    explicit OverviewView(ServerLink &server)
        : MonitoredView(server, new QScrollArea), m_problems(new ProblemList), m_tiles(new ServerTiles),
          m_diagram(new TopologyDiagram)
    {
        auto *page = new QWidget;
        auto *column = new QVBoxLayout(page);
        column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
        column->setSpacing(Space::Small);
        column->addWidget(m_problems);
        column->addWidget(m_tiles);
        column->addSpacing(Space::Medium);
        column->addWidget(m_diagram, 1);
        auto *scroller = static_cast<QScrollArea *>(content());
        scroller->setWidget(page);
        scroller->setWidgetResizable(true);

        tools().row()->addWidget(plainLabel(server.name(), "heading"));
        if (server.name() != server.config().label())
            tools().row()->addWidget(plainLabel(server.config().label(), "muted"));
        tools().row()->addStretch();
        addTool("diagnose", "doctor", tr("Examine"), [this] { Q_EMIT navigationRequested({"doctor"}); });
        addTool("editAlerts", "settings", tr("Alerts…"), [this] { editThresholds(); });

        connect(m_problems, &ProblemList::chosen, this, &View::navigationRequested);
        connect(m_diagram, &TopologyDiagram::activated, this, [this](const Topology::Node &node) { openNode(node); });
        connect(&monitor(), &ServerMonitor::alertsRaised, this,
                [this](const QList<Alert> &alerts) { announce(alerts); });
        explainMissingRights();
    }

private:
    struct Sources
    {
        QList<Publication> publications;
        QMap<QString, QStringList> publicationsBySlot;
    };

    void showEvent(QShowEvent *event) override
    {
        m_sourcesExpiry = {};
        MonitoredView::showEvent(event);
    }

    void present(const Observation &observation) override
    {
        QList<Problem> problems;
        for (const Alert &alert : monitor().alerts())
            problems.append(problemOf(alert));
        for (const Doctor::Finding &finding : server().service<Doctor::Checkup>().findings()) {
            const Slot *slot = observation.snapshot.slot(finding.slot);
            const bool isNews = slot ? !slot->isLost() : finding.slot.isEmpty(); // A checkup can be older than a drop.
            if (isNews)
                problems.append(problemOf(finding));
        }
        if (monitor().alerts().isEmpty())
            problems.append(largestSlot(observation.snapshot, problems.isEmpty()));
        if (isStale())
            problems.prepend({Tone::Danger, tr("The server cannot be read. What follows is how it last was.")});
        m_problems->setProblems(problems);
        m_tiles->setObservation(observation);
        m_tiles->setEnabled(!isStale());

        QList<ServerPicture> pictures;
        m_pictured.clear();
        for (ServerLink *link : allServers()) {
            const ServerMonitor &other = link->service<ServerMonitor>();
            if (other.latest()) {
                pictures.append({link->name(), *other.latest(), other.alerts(), other.error().has_value()});
                m_pictured.append(link);
            }
        }
        m_diagram->setTopology(Topology::of(pictures, m_sources.publications, m_sources.publicationsBySlot));
        loadSources(observation.snapshot);
        states().showContent();
    }

    /// Ours first.
    QList<ServerLink *> allServers() const
    {
        const auto *main = qobject_cast<MainWindow *>(window());
        QList<ServerLink *> links = main ? main->servers() : QList<ServerLink *>();
        links.removeAll(&server());
        links.prepend(&server());
        return links;
    }

    void loadSources(const Snapshot &snapshot)
    {
        QList<std::optional<qint64>> consumers;
        std::ranges::transform(snapshot.slots, std::back_inserter(consumers), [](const Slot &slot) {
            return slot.plugin == u"pgoutput" && slot.sender ? slot.activePid : std::nullopt;
        });
        if (isStale() || (std::exchange(m_consumers, consumers) == consumers && !m_sourcesExpiry.hasExpired()))
            return;
        m_sourcesExpiry = QDeadlineTimer(30s);
        const auto read = [slots = snapshot.slots, sources = m_sources](
                              Connection &connection, const Context &context) mutable -> Result<Sources> {
            TUSK_TRY(publications, readPublications(connection, context.within(10s)));
            sources.publications = publications;
            for (const Slot &slot : std::as_const(slots)) { // An inactive slot keeps those that it was last seen with.
                if (slot.isActive() && slot.plugin == u"pgoutput") {
                    TUSK_TRY(names, readConsumerPublications(connection, slot.name, context.within(10s)));
                    sources.publicationsBySlot.insert(slot.name, names);
                }
            }
            return sources;
        };
        whenDone(server().session().run(read), this, [this](const Result<Sources> &sources) {
            m_sources = sources.value_or(m_sources);
            refreshView();
        });
    }

    void openNode(const Topology::Node &node)
    {
        const char *argument = std::array{"publication", "slot", "slot", "subscription"}.at(size_t(node.kind));
        const Destination destination{argument + QString("s"), {{argument, node.target}}};
        auto *main = qobject_cast<MainWindow *>(window());
        if (const QPointer<ServerLink> link = m_pictured.value(node.server); main && link)
            main->openView(*link, destination);
    }

    void editThresholds()
    {
        auto *dialog = new ThresholdsDialog(this);
        connect(dialog, &QDialog::accepted, this, [this] {
            for (ServerLink *link : allServers())
                link->service<ServerMonitor>().setThresholds(Thresholds::load());
        });
        dialog->open();
    }

    void announce(const QList<Alert> &alerts) const
    {
        if (!Thresholds::load().notifiesDesktop)
            return;
        const QString more = alerts.size() > 1 ? '\n' + tr("And %1 more.").arg(alerts.size() - 1) : QString();
        Platform::notifyDesktop(server().name(), alerts.first().text + more);
    }

    ProblemList *m_problems;
    ServerTiles *m_tiles;
    TopologyDiagram *m_diagram;
    QList<QPointer<ServerLink>> m_pictured;
    Sources m_sources;
    QList<std::optional<qint64>> m_consumers; ///< Their pids when the sources were read.
    QDeadlineTimer m_sourcesExpiry;
};

const bool overviewRegistered = ViewType::add<OverviewView>({"overview", QT_TR_NOOP("Overview"), 10, true});

} // namespace
} // namespace Tusk
