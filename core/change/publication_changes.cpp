#include "core/change/publication_changes.h"

#include "core/change/publication_sql.h"
#include "core/change/row_filter.h"
#include "core/change/write_hazards.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

constexpr qsizetype MostTablesNamed = 8;

using ColumnsByTable = QHash<qint64, QList<CatalogColumn>>;

QString firstFewLines(const QStringList &lines)
{
    const qsizetype more = lines.size() - MostTablesNamed;
    return (more > 0 ? lines.first(MostTablesNamed) + QStringList{tr("and %1 more").arg(formatCount(more))} : lines)
        .join('\n');
}

Status checkPublicationShape(const PublicationEdit &edit, const QList<Publication> &existing,
                             const Connection &connection)
{
    const Publication &wanted = edit.wanted;
    TUSK_CHECK(checkObjectName(wanted.name));
    if (edit.before && !existing.contains(*edit.before))
        return fail(Error::Kind::Refused,
                    tr("Publication %1 has been changed or dropped meanwhile.").arg(edit.before->name));
    if ((!edit.before || edit.before->name != wanted.name) &&
        std::ranges::count(existing, wanted.name, &Publication::name) > 0)
        return fail(Error::Kind::Refused, tr("There is already a publication named %1.").arg(wanted.name));
    if ((edit.before && edit.before->hasAllTables != wanted.hasAllTables) ||
        (wanted.hasAllTables && wanted.tables.size() + wanted.schemas.size() > 0))
        return fail(Error::Kind::Input, tr("A publication is for all tables or for chosen ones, and cannot switch."));
    const bool hasLimits = std::ranges::any_of(wanted.tables, &PublishedTable::hasLimits);
    const std::tuple<bool, int, QString> features[] = {
        {wanted.operations.contains("truncate"), 11, tr("Publishing TRUNCATE")},
        {wanted.viaPartitionRoot, 13, tr("Publishing via the partition root")},
        {!wanted.schemas.isEmpty(), 15, tr("Publishing a schema")},
        {hasLimits, 15, tr("A column list or row filter")},
        {wanted.hasGeneratedColumns, 18, tr("Publishing generated columns")}};
    for (const auto &[isUsed, version, feature] : features) {
        if (isUsed)
            TUSK_CHECK(requireVersion(connection, version, feature));
    }
    for (const PublishedTable &table : wanted.tables) {
        if (!table.columns.isEmpty() && !wanted.schemas.isEmpty())
            return fail(Error::Kind::Input,
                        tr("%1 cannot have a column list in a publication that publishes a schema.").arg(table.label()),
                        tr("Publish all its columns, or give it a publication of its own."));
    }
    return {};
}

Status checkLimits(const PublishedTable &entry, const QList<CatalogColumn> &columns)
{
    const Result<QStringList> filtered = entry.rowFilter.isEmpty() ? QStringList() : rowFilterColumns(entry.rowFilter);
    if (!filtered)
        return fail(Error::Kind::Input,
                    tr("The row filter of %1 cannot be used: %2.").arg(entry.label(), filtered.error().message));
    for (const QString &name : entry.columns + *filtered) {
        if (std::ranges::count(columns, name, &CatalogColumn::name) == 0)
            return fail(Error::Kind::Input, tr("%1 has no column \"%2\".").arg(entry.label(), name));
    }
    return {};
}

/// Checks the tables that the publication names, and gives the columns that the hazards depend on.
Result<ColumnsByTable> checkMembers(Connection &connection, const Publication &wanted,
                                    const QList<CatalogTable> &tables, QStringList &notes, const Context &context)
{
    QHash<std::pair<QString, QString>, const CatalogTable *> byName;
    for (const CatalogTable &table : tables)
        byName.insert({table.schema, table.name}, &table);
    QMap<qint64, PublishedTable> limited;
    for (const PublishedTable &entry : wanted.tables) {
        const CatalogTable *table = byName.value({entry.schema, entry.name});
        if (!table)
            return fail(Error::Kind::Refused, tr("There is no table %1.").arg(entry.label()));
        if (table->isPartitioned)
            TUSK_CHECK(requireVersion(connection, 13, tr("Publishing a partitioned table")));
        if (table->isPartitioned && entry.hasLimits() && !wanted.viaPartitionRoot)
            return fail(Error::Kind::Input, tr("%1 is partitioned, so a column list or row filter on it needs "
                                               "publishing via the partition root.")
                                                .arg(entry.label()));
        if (table->isInherited && notes.size() < MostTablesNamed)
            notes.append(tr("Tables that inherit from %1 are published only if chosen too.").arg(entry.label()));
        if (entry.hasLimits())
            limited.insert(table->oid, entry);
    }
    TUSK_TRY(columns, readColumns(connection, limited.keys(), context));
    for (const auto &[oid, entry] : limited.asKeyValueRange())
        TUSK_CHECK(checkLimits(entry, columns.value(oid)));
    return columns;
}

/// Compares what fails now with what would, and looks for a replica identity that suits every publication.
class HazardReview
{
public:
    HazardReview(const PublicationEdit &edit, const QList<Publication> &existing, const QList<CatalogTable> &tables,
                 const ColumnsByTable &columns, int version)
        : m_now(tables, columns, version), m_after(m_now), m_edited(m_now)
    {
        for (const Publication &publication : existing) {
            m_now.addPublication(publication);
            if (publication != edit.before)
                m_after.addPublication(publication);
        }
        m_after.addPublication(edit.wanted);
        m_edited.addPublication(edit.wanted);
    }

    /// Why an operation that works on `table` now would fail on `changed`; empty if none would.
    QString newHazard(const CatalogTable &table, const CatalogTable &changed) const
    {
        const QList<WriteHazard> present = m_now.hazardsOf(table);
        for (const WriteHazard &hazard : m_after.hazardsOf(changed)) {
            for (const QString &operation : hazard.operations) {
                if (std::ranges::none_of(present,
                                         [&](const WriteHazard &old) { return old.operations.contains(operation); }))
                    return hazard.reason;
            }
        }
        return {};
    }

    QString editedHazard(const CatalogTable &table) const { return m_edited.hazardsOf(table).value(0).reason; }

    std::optional<IdentityChoice> cure(const CatalogTable &table, const QList<IdentityChoice> &choices) const
    {
        const auto found = std::ranges::find_if(choices, [&](const IdentityChoice &choice) {
            return m_after.hazardsOf(choice.appliedTo(table)).isEmpty();
        });
        return found == choices.end() ? std::nullopt : std::optional(*found);
    }

private:
    HazardFinder m_now;
    HazardFinder m_after;
    HazardFinder m_edited;
};

/// Adds the replica identities to the plan, or refuses it.
Status settleIdentities(Connection &connection, const PublicationEdit &edit, const QList<CatalogTable> &tables,
                        const HazardReview &review, ChangePlan &plan, const Context &context)
{
    QStringList refusals, fixes, settings, standing;
    std::optional<IdentityChoices> choices;
    bool isAllCured = true;
    for (const CatalogTable &table : tables) {
        const auto chosen = edit.identities.find(table.oid);
        const CatalogTable changed = chosen == edit.identities.end() ? table : chosen->appliedTo(table);
        const QString hazard = review.newHazard(table, changed);
        const QString oldHazard = hazard.isEmpty() ? review.editedHazard(changed) : QString();
        if ((!hazard.isEmpty() || (edit.mendsIdentities && !oldHazard.isEmpty())) && !choices) {
            TUSK_TRY(read, IdentityChoices::read(connection, context));
            choices = read;
        }
        const auto cure =
            choices && !(hazard + oldHazard).isEmpty() ? review.cure(table, choices->of(table.oid)) : std::nullopt;
        if (cure && edit.mendsIdentities) {
            settings.append(replicaIdentitySql(table, *cure));
        } else if (!hazard.isEmpty()) {
            refusals.append(table.label() + ' ' + hazard);
            isAllCured = isAllCured && cure;
            if (cure)
                fixes.append(replicaIdentitySql(table, *cure) + ';');
        } else {
            if (chosen != edit.identities.end())
                settings.append(replicaIdentitySql(table, *chosen));
            if (!oldHazard.isEmpty())
                standing.append(table.label() + ' ' + oldHazard);
        }
    }
    if (!refusals.isEmpty())
        return fail(Error::Kind::Refused,
                    tr("This would make the application's UPDATEs or DELETEs fail:\n%1").arg(firstFewLines(refusals)),
                    isAllCured ? tr("For each table, set a replica identity or leave it out; or publish only inserts.")
                               : tr("Change the column list, row filter or generated columns to suit the replica "
                                    "identity, or publish only inserts."),
                    fixes.join('\n'));
    if (!standing.isEmpty())
        plan.notes.append(
            tr("UPDATEs or DELETEs already fail, and will go on failing:\n%1").arg(firstFewLines(standing)));
    if (!settings.isEmpty())
        plan.notes.append(
            tr("Setting a replica identity locks its table for a moment. FULL writes each old row to WAL."));
    plan.statements += settings; // Last, so that their exclusive locks are held for the least time.
    return {};
}

} // namespace

Planner editPublication(const PublicationEdit &edit)
{
    return [edit](Connection &connection, const Context &context) -> Result<ChangePlan> {
        TUSK_CHECK(checkPrimary(connection, context));
        TUSK_TRY(existing, readPublications(connection, context));
        TUSK_CHECK(checkPublicationShape(edit, existing, connection));
        TUSK_TRY(tables, readTables(connection, context));
        QStringList notes;
        TUSK_TRY(columns, checkMembers(connection, edit.wanted, tables, notes, context));

        ChangePlan plan = publicationPlan(edit.before, edit.wanted, connection.serverVersion());
        plan.notes += notes;
        const HazardReview review(edit, existing, tables, columns, connection.serverVersion());
        TUSK_CHECK(settleIdentities(connection, edit, tables, review, plan, context));
        if ((edit.wanted.hasAllTables || !edit.wanted.schemas.isEmpty()) &&
            (edit.wanted.operations.contains("update") || edit.wanted.operations.contains("delete")))
            plan.notes.append(tr("A table created later is published too, and needs a primary key or replica identity "
                                 "before it can be updated."));
        if (plan.statements.isEmpty())
            plan.notes.prepend(tr("There is nothing to change."));
        return plan;
    };
}

Planner dropPublication(const QString &name)
{
    return [name](Connection &connection, const Context &context) -> Result<ChangePlan> {
        TUSK_CHECK(checkPrimary(connection, context));
        TUSK_TRY(publication, readPublication(connection, name, context));
        return ChangePlan{.title = tr("Drop publication %1").arg(name),
                          .statements = {"DROP PUBLICATION " + quoteIdentifier(name)},
                          .loss = tr("It publishes %1. Its consumers will stop with an error or miss changes, and "
                                     "creating it again does not bring back what they missed.")
                                      .arg(publication.scopeText()),
                          .name = name};
    };
}

Result<Publication> readPublication(Connection &connection, const QString &name, const Context &context)
{
    TUSK_TRY(publications, readPublications(connection, context));
    const auto found = std::ranges::find(publications, name, &Publication::name);
    if (found == publications.end())
        return fail(Error::Kind::Refused, tr("There is no publication named \"%1\".").arg(name));
    return *found;
}

Result<CatalogTable> findTable(Connection &connection, const QList<CatalogTable> &tables, const QString &name,
                               const Context &context)
{
    QList<qint64> oids;
    for (const QString &spelling : {name, quoteIdentifier(name)}) {
        const auto found = connection.query("SELECT to_regclass($1)::oid AS oid", {spelling}, context);
        if (found)
            oids.append(found->rows.first().integer("oid").value_or(0));
        else if (found.error().kind != Error::Kind::Server) // What SQL cannot read as a name may still be one.
            return fail(found.error());
    }
    QList<CatalogTable> matches;
    std::ranges::copy_if(tables, std::back_inserter(matches),
                         [&](const CatalogTable &table) { return oids.contains(table.oid) || table.label() == name; });
    if (matches.isEmpty())
        return fail(Error::Kind::Input, tr("There is no table %1 that can be published.").arg(name));
    if (matches.size() > 1)
        return fail(Error::Kind::Input, tr("%1 could be %2 or %3. Write it as one of those.")
                                            .arg(name, quoteQualified(matches[0].schema, matches[0].name),
                                                 quoteQualified(matches[1].schema, matches[1].name)));
    return matches.first();
}

} // namespace Tusk
