#include "core/migrate/migration.h"

#include "protocol/client/password.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

PendingChanges parseUpdateSql(const QString &script)
{
    static const QRegularExpression heading("^-- (?:Changeset (.+::.+::.*)|Release Database Lock)\r?$",
                                            QRegularExpression::MultilineOption);
    PendingChanges pending;
    for (QRegularExpressionMatchIterator headings = heading.globalMatch(script); headings.hasNext();) {
        const QRegularExpressionMatch match = headings.next();
        const qsizetype end = headings.hasNext() ? headings.peekNext().capturedStart() : script.size();
        if (match.hasCaptured(1))
            pending.changesets.append(
                {match.captured(1).trimmed(), script.mid(match.capturedEnd(), end - match.capturedEnd()).trimmed()});
    }
    return pending;
}

Status checkNotRecordedElsewhere(Connection &connection, const PendingChanges &pending, const Context &context)
{
    TUSK_TRY(table, connection.queryRow("SELECT to_regclass('databasechangelog') AS name", context));
    if (table.isNull("name"))
        return {};
    TUSK_TRY(ran, connection.query("SELECT filename || '::' || id || '::' || author AS name FROM databasechangelog",
                                   context));
    const auto withoutFolders = [](const QString &name) {
        return name.mid(name.lastIndexOf('/', name.indexOf("::")) + 1);
    };
    QMultiHash<QString, QString> recorded;
    for (const Row &row : ran.rows)
        recorded.insert(withoutFolders(row.text("name")), row.text("name"));

    for (const Changeset &changeset : pending.changesets) {
        const QStringList candidates = recorded.values(withoutFolders(changeset.name));
        for (const QString &name : candidates.contains(changeset.name) ? QStringList() : candidates) {
            if (name.endsWith('/' + changeset.name) || changeset.name.endsWith('/' + name))
                return fail(
                    Error::Kind::Refused,
                    tr("%1 has already run, as %2, and Liquibase would run it again.").arg(changeset.name, name),
                    tr("Set the search path to the folder that the recorded path starts from."));
        }
    }
    return {};
}

/// The settings for Liquibase's own connection, taken from one that works.
Result<ConnectionConfig> reachedBy(const Connection &connection, const Context &context)
{
    const LinkSecurity &security = connection.security();
    if (security.route != LinkSecurity::Route::Tcp)
        return fail(Error::Kind::Refused, tr("Liquibase cannot use a Unix socket or our SSH tunnel."),
                    tr("Connect by host and port; for a distant server, through a port that `ssh -L` forwards."));
    ConnectionConfig config = connection.config();
    static const char *const sslModes[] = {"disable", "require", "verify-ca", "verify-full"};
    config.keywords.insert("sslmode", sslModes[int(security.tls)]);
    if (security.tls != LinkSecurity::Tls::Verified && !config.value("hostaddr").isEmpty())
        config.keywords.insert("host", config.value("hostaddr"));
    else if (!config.value("hostaddr").isEmpty())
        return fail(Error::Kind::Refused, tr("Liquibase cannot check a host's name while it connects to hostaddr."));
    if (security.authentication.contains(
            QRegularExpression("SCRAM|MD5|password", QRegularExpression::CaseInsensitiveOption))) {
        TUSK_TRY(password, findPassword(connection.config(), context));
        config.keywords.insert("password", password.text);
    }
    return config;
}

} // namespace

bool Changeset::looksDestructive() const
{
    static const QRegularExpression loses(
        R"(\bDROP\s++(?!(NOT|DEFAULT|CONSTRAINT|INDEX|VIEW|FUNCTION|PROCEDURE|TRIGGER)\b)|\bTRUNCATE\b|\bDELETE\s+FROM\b)",
        QRegularExpression::CaseInsensitiveOption);
    return sql.contains(loses);
}

ChangePlan PendingChanges::plan(const ConnectionConfig &target) const
{
    ChangePlan plan{
        .title = tr("Migrate %1").arg(target.database()), .mode = ChangePlan::Mode::Plain, .name = target.database()};
    QStringList destructive;
    for (const Changeset &changeset : changesets) {
        plan.statements.append("-- Changeset " + changeset.name + '\n' +
                               changeset.sql.chopped(changeset.sql.endsWith(';')));
        if (changeset.looksDestructive())
            destructive.append(changeset.name);
    }
    if (!destructive.isEmpty())
        plan.loss = tr("Data is dropped or deleted by %1.").arg(destructive.join(", "));
    return plan;
}

Result<PendingChanges> previewMigration(const Migration &migration, const ConnectionConfig &target,
                                        const Context &context)
{
    TUSK_CHECK(checkCanRun(migration));
    TUSK_TRY(connection, Connection::open(target, context));
    TUSK_TRY(reached, reachedBy(*connection, context));
    reached.readOnly = true;
    TUSK_TRY(script, runLiquibase("update-sql", migration, reached, [](const QString &) {}, context));
    PendingChanges pending = parseUpdateSql(script);
    TUSK_CHECK(checkNotRecordedElsewhere(*connection, pending, context));
    return pending;
}

Status applyMigration(const Migration &migration, const ConnectionConfig &target,
                      const std::function<void(const QString &)> &onChangeset, const Context &context)
{
    TUSK_CHECK(checkWritable(target));
    TUSK_TRY(connection, Connection::open(target, context));
    TUSK_TRY(reached, reachedBy(*connection, context));
    const auto follow = [&onChangeset](const QString &line) {
        if (line.startsWith("Running Changeset: "))
            onChangeset(line.section(": ", 1).trimmed());
    };
    const Result<QString> output = runLiquibase("update", migration, reached, follow, context);
    if (!output && output.error().kind == Error::Kind::Cancelled)
        return fail(Error::Kind::Cancelled, tr("Cancelled. Changesets that had finished stay applied."),
                    tr("If the next run waits for the changelog's lock, run: liquibase release-locks"));
    TUSK_CHECK(output);
    return {};
}

} // namespace Tusk
