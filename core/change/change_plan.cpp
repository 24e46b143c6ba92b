#include "core/change/change_plan.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

constexpr auto LockTimeoutSetting = "lock_timeout = '2s'";

QStringList scriptOf(const ChangePlan &plan)
{
    if (plan.statements.isEmpty() || plan.mode == ChangePlan::Mode::Plain)
        return plan.statements;
    if (plan.mode == ChangePlan::Mode::OneByOne)
        return QStringList{QString("SET ") + LockTimeoutSetting} + plan.statements + QStringList{"RESET lock_timeout"};
    return QStringList{"BEGIN", QString("SET LOCAL ") + LockTimeoutSetting} + plan.statements + QStringList{"COMMIT"};
}

} // namespace

QString ChangePlan::sql() const
{
    QString text;
    for (const QString &statement : scriptOf(*this))
        text += statement + ";\n";
    for (const auto &[secret, shown] : masks.asKeyValueRange())
        text.replace(secret, shown);
    return text;
}

Status checkWritable(const ConnectionConfig &config)
{
    if (config.readOnly)
        return fail(Error::Kind::Refused, tr("This connection is read-only, so nothing was changed."));
    return {};
}

Status checkPrimary(Connection &connection, const Context &context)
{
    TUSK_TRY(row, connection.queryRow("SELECT pg_is_in_recovery() AS standby", context));
    if (row.isTrue("standby"))
        return fail(Error::Kind::Refused, tr("This server is a standby, which takes no writes."),
                    tr("Connect to the primary."));
    return {};
}

Status requireVersion(const Connection &connection, int major, const QString &feature)
{
    const int actual = connection.serverVersion() / 10000;
    if (actual < major)
        return fail(Error::Kind::Refused,
                    tr("%3 needs PostgreSQL %1; this server is %2.").arg(major).arg(actual).arg(feature));
    return {};
}

Status checkObjectName(const QString &name)
{
    if (name.isEmpty())
        return fail(Error::Kind::Input, tr("Give it a name."));
    if (name.toUtf8().size() > 63)
        return fail(Error::Kind::Input, tr("The name is longer than the 63 bytes that PostgreSQL keeps."));
    return {};
}

QStringList commaSeparatedNames(const QString &text)
{
    static const QRegularExpression item(R"re(\s*(?:"((?:[^"]|"")*)"|([^,]*[^,\s]))\s*(?:,|$))re");
    QStringList items;
    for (const QRegularExpressionMatch &match : item.globalMatch(text))
        items.append(match.captured(1).replace("\"\"", "\"") + match.captured(2));
    return items;
}

Status applyChange(Connection &connection, const ChangePlan &plan, const Context &context)
{
    TUSK_CHECK(checkWritable(connection.config()));
    for (const QString &statement : scriptOf(plan)) {
        Status done = connection.execute(statement, context);
        if (done)
            continue;
        if (plan.mode != ChangePlan::Mode::Plain && connection.isOpen())
            std::ignore = connection.execute(
                plan.mode == ChangePlan::Mode::Transaction ? "ROLLBACK" : "RESET lock_timeout", Context().within(3s));
        if (done.error().sqlState() == u"55P03")
            done.error().hint = tr("Another session holds a lock that this needs. Waiting longer would have queued "
                                   "other work behind it; try again when that session is done.");
        return done;
    }
    return {};
}

} // namespace Tusk
