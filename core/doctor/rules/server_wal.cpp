#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

Finding archiverFinding(const ServerHealth &health)
{
    QList<Step> stopSteps = settingSteps(Side::Publisher, "archive_command", "exit 0");
    if (!health.settings.value("archive_library").isEmpty()) // While there is one, the command is not run.
        stopSteps.prepend(onPublisher("ALTER SYSTEM SET archive_library = '';"));
    Finding finding{
        .id = "archiver-failing",
        .object = "archive_command",
        .summary =
            health.hasArchiveCommand
                ? tr("WAL is growing because archiving fails, and no segment is removed until it has been archived.")
                : tr("WAL is growing because archive_mode is on with no archive_command, so no segment is ever "
                     "archived or removed."),
        .fixes = {{.title = tr("Mend the archive command, or the place that it writes to"),
                   .note = tr("The server's log has the command's own error. The archiver then catches up by itself.")},
                  {.title = tr("Stop archiving"),
                   .steps = stopSteps,
                   .loses = tr("Segments are thrown away unarchived: there is no point-in-time recovery until the next "
                               "base backup.")}}};
    if (health.isArchiverFailing)
        finding.evidence.append(
            tr("Archiving has failed %1, last on segment %2.")
                .arg(formatCount(health.archiveFailures, tr("time"), tr("times")), health.failedWal));
    finding.evidence.append(health.secondsSinceArchived
                                ? tr("The last success was %1 ago.").arg(formatSeconds(*health.secondsSinceArchived))
                                : tr("No segment has been archived."));
    return finding;
}

} // namespace

Findings serverWalRule(const Facts &facts)
{
    const ServerHealth &health = facts.publisher.health;
    Findings findings;
    if (health.settings.value("archive_mode", "off") != "off" &&
        (health.isArchiverFailing || !health.hasArchiveCommand) &&
        (!facts.publisher.state.server.isStandby || health.settings.value("archive_mode") == "always"))
        findings.append(archiverFinding(health));

    const qint64 usual = health.number("max_wal_size").value_or(0);
    const QString setting = health.number("wal_keep_size") ? "wal_keep_size" : "wal_keep_segments";
    const qint64 kept = health.number(setting).value_or(0) *
                        (health.number("wal_keep_size") ? 1 : health.number("wal_segment_size").value_or(0));
    if (kept > usual)
        findings.append(
            {.id = "wal-keep-size-retains-wal",
             .severity = health.walFolderSize > usual ? Severity::Warning : Severity::Info,
             .object = setting,
             .summary = tr("The server keeps up to %1 of WAL whatever the slots need, because %2 says so.")
                            .arg(formatBytes(double(kept)), setting),
             .evidence = {tr("max_wal_size is %1.").arg(formatBytes(double(usual)))},
             .fixes = {{.title = tr("Keep only what slots need"),
                        .steps = settingSteps(Side::Publisher, setting, "0") << onPublisher("CHECKPOINT;"),
                        .loses = tr(
                            "A standby that has no slot and falls behind can no longer catch up from this server.")}}});
    for (Finding &finding : findings) {
        if (health.walFolderSize)
            finding.evidence.append(tr("pg_wal holds %1.").arg(formatBytes(double(*health.walFolderSize))));
    }
    return findings;
}

} // namespace Tusk::Doctor
