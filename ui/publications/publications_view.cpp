#include "core/change/write_hazards.h"
#include "ui/change/change_dialog.h"
#include "ui/monitor/grid.h"
#include "ui/monitor/monitored_view.h"
#include "ui/publications/publication_form.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QSplitter>

namespace Tusk {
namespace {

GridRow publicationRow(const Publication &publication)
{
    QStringList options;
    if (publication.viaPartitionRoot)
        options.append(tr("partitions as their root"));
    if (publication.hasGeneratedColumns)
        options.append(tr("generated columns"));
    GridCell name(publication.name);
    name.icon = "publications";
    GridCell scope(publication.scopeText());
    scope.tooltip = publication.schemas.join(", ");
    return {publication.name,
            {name, scope, publication.operations.join(", "), {publication.owner, Tone::Muted}, options.join(", ")}};
}

GridRow memberRow(const PublicationMember &member)
{
    GridCell problem(member.hazard, Tone::Danger);
    if (!member.hazard.isEmpty()) {
        problem.text = tr("Writes fail: it %1").arg(member.hazard);
        problem.icon = "error";
        problem.iconTone = Tone::Danger;
    }
    GridCell filter(member.limits.rowFilter);
    filter.isMonospace = true;
    return {QString::number(member.table.oid),
            {member.table.label(),
             {member.table.identityText(), member.table.hasIdentity() ? Tone::Muted : Tone::Warning},
             member.limits.columns.isEmpty() ? GridCell(tr("all"), Tone::Muted) : member.limits.columns.join(", "),
             filter,
             problem}};
}

/// Takes the link argument `publication`.
class PublicationsView : public MonitoredView
{
public:
    explicit PublicationsView(ServerLink &server)
        : MonitoredView(server, new QSplitter(Qt::Vertical)),
          m_list(new Grid(tr("Publications"), {{tr("Publication"), 28},
                                               {tr("Publishes"), 24},
                                               {tr("Operations"), 28},
                                               {tr("Owner"), 14},
                                               {tr("Options")}})),
          m_members(new Grid(
              tr("The publication's tables"),
              {{tr("Table"), 28},
               {tr("Replica identity"), 24, false, tr("The columns by which an update or delete names its row")},
               {tr("Columns"), 18},
               {tr("Row filter"), 24},
               {tr("Problem")}})),
          m_memberStates(new StateStack(m_members))
    {
        m_list->setObjectName("publications");
        m_list->setSelectionMode(QAbstractItemView::SingleSelection);
        m_members->setObjectName("members");
        auto *splitter = static_cast<QSplitter *>(content());
        splitter->addWidget(m_list);
        splitter->addWidget(m_memberStates);
        splitter->setSizes({200, 520});
        keepLayout(splitter, "publications/rows");

        addTool("createPublication", "plus", tr("New…"), [this] { edit(std::nullopt); });
        m_list->addActions(
            m_selectionActions = {addTool("editPublication", "settings", tr("Edit…"), [this] { edit(selected()); }),
                                  addTool("renamePublication", "edit", tr("Rename…"), [this] { rename(); }),
                                  addTool("dropPublication", "trash", tr("Drop…"), [this] {
                                      openChange(tr("Drop a publication"), tr("Drop"))
                                          ->setPlanner(dropPublication(m_list->selectedKeys().value(0)));
                                  })});
        tools().row()->addStretch();
        addTool("reloadPublications", "refresh", tr("Reload"), [this] { changed(); })->setShortcut(Qt::Key_F5);
        connect(m_list, &Grid::activated, m_selectionActions.first(), &QAction::trigger);
        connect(m_list, &Grid::selectedKeysChanged, this, [this] { showSelected(); });
        showSelected();
    }

    void open(const QVariantMap &arguments) override
    {
        m_wanted = arguments.value("publication").toString();
        changed();
    }

private:
    void present(const Observation &) override
    {
        m_list->setStale(isStale());
        m_members->setStale(isStale());
        if (!isStale() && m_nextLoad.hasExpired())
            changed();
    }

    void changed() override
    {
        m_nextLoad = QDeadlineTimer(30s);
        const auto read = [](Connection &connection, const Context &context) {
            return readPublications(connection, context.within(10s));
        };
        whenDone(server().pool().run(read), this, [this](const Result<QList<Publication>> &publications) {
            if (publications) {
                showPublications(*publications);
                return;
            }
            states().showError(tr("Cannot read the publications"), publications.error());
            states().addButton(tr("Try again"), [this] { changed(); });
        });
    }

    void showPublications(const QList<Publication> &publications)
    {
        m_publications = publications;
        QList<GridRow> rows;
        std::ranges::transform(publications, std::back_inserter(rows), publicationRow);
        {
            const QSignalBlocker quiet(m_list);
            m_list->setRows(rows);
            if (!m_wanted.isEmpty())
                m_list->selectKeys({std::exchange(m_wanted, {})});
            if (!selected() && !rows.isEmpty())
                m_list->selectKeys({rows.first().key});
        }
        showSelected();
        if (!rows.isEmpty())
            states().showContent();
        else if (showEmpty("publications", tr("No publications in %1").arg(server().config().database()),
                           tr("A publication names the tables whose changes subscribers can ask for.")))
            states().addButton(tr("Create a publication…"), [this] { edit(std::nullopt); });
    }

    std::optional<Publication> selected() const
    {
        const auto found = std::ranges::find(m_publications, m_list->selectedKeys().value(0), &Publication::name);
        return found == m_publications.end() ? std::nullopt : std::optional(*found);
    }

    void showSelected()
    {
        const std::optional<Publication> publication = selected();
        for (QAction *action : std::as_const(m_selectionActions))
            action->setEnabled(publication.has_value());
        if (!publication)
            return;
        if (std::exchange(m_membersOf, publication->name) != publication->name)
            m_memberStates->showLoading(tr("Reading its tables…"));
        const auto read = [shown = *publication](Connection &connection, const Context &context) {
            return readPublicationMembers(connection, shown, context.within(20s));
        };
        whenDone(server().pool().run(read), this, [this, name = publication->name](const auto &members) {
            if (name == m_membersOf)
                showMembers(members);
        });
    }

    void showMembers(const Result<QList<PublicationMember>> &members)
    {
        if (!members) {
            m_memberStates->showError(tr("Cannot read its tables"), members.error());
        } else if (members->isEmpty()) {
            m_memberStates->showEmpty("publications", tr("No tables"), tr("Edit it to choose some."));
        } else {
            QList<GridRow> rows;
            std::ranges::transform(*members, std::back_inserter(rows), memberRow);
            m_members->setRows(rows);
            m_memberStates->showContent();
        }
    }

    void edit(const std::optional<Publication> &before)
    {
        ChangeDialog *dialog = before ? openChange(tr("Edit a publication"), tr("Apply"))
                                      : openChange(tr("Create a publication"), tr("Create"));
        auto *form = new PublicationForm(dialog, server().serverVersion(), before);
        connect(dialog, &QDialog::accepted, this, [this, form] { m_wanted = form->edit().wanted.name; });
    }

    void rename()
    {
        const Publication before = selected().value_or(Publication());
        ChangeDialog *dialog = openChange(tr("Rename a publication"), tr("Rename"));
        auto *form = new ChangeForm(dialog, server().serverVersion());
        QLineEdit *name = form->addText("name", tr("New name"), before.name);
        connect(dialog, &QDialog::accepted, this, [this, name] { m_wanted = name->text(); });
        form->start([before, name] {
            PublicationEdit change{before, before};
            change.wanted.name = name->text();
            return editPublication(change);
        });
    }

    Grid *m_list;
    Grid *m_members;
    StateStack *m_memberStates;
    QList<QAction *> m_selectionActions;
    QList<Publication> m_publications;
    QString m_membersOf;
    QString m_wanted; ///< To select after the next load.
    QDeadlineTimer m_nextLoad;
};

const bool publicationsRegistered = ViewType::add<PublicationsView>({"publications", QT_TR_NOOP("Publications"), 50});

} // namespace
} // namespace Tusk
