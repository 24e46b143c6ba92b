#include "core/monitor/prometheus.h"

namespace Tusk {
namespace {

using Labels = QList<std::pair<const char *, QString>>;

/// Gathers samples by metric, since the format wants each metric's lines together.
class Exposition
{
public:
    /// A name that ends in _total is a counter.
    void add(const QString &name, const QString &help, const Labels &labels, std::optional<double> value)
    {
        if (!value)
            return;
        QString &lines = m_metrics[name];
        if (lines.isEmpty())
            lines = QString("# HELP tuskscope_%1 %2\n# TYPE tuskscope_%1 %3\n")
                        .arg(name, help, name.endsWith(u"_total") ? "counter" : "gauge");
        QStringList pairs;
        for (auto [label, text] : labels)
            pairs.append(label + ("=\"" + text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n") + '"'));
        lines += "tuskscope_" + name + '{' + pairs.join(',') + "} " +
                 QString::number(*value, 'f', QLocale::FloatingPointShortest) + '\n';
    }
    QByteArray text() const { return m_metrics.values().join(QString()).toUtf8(); }

private:
    QMap<QString, QString> m_metrics;
};

std::optional<double> offsetOf(std::optional<Lsn> lsn)
{
    return lsn ? std::optional(double(lsn->value)) : std::nullopt;
}

void exposeServer(Exposition &out, const Labels &labels, const Snapshot &snapshot)
{
    const ServerFacts &server = snapshot.server;
    out.add("server_info", "The server's version and settings.",
            labels + Labels{{"version", QString::number(server.version)}, {"wal_level", server.walLevel}}, 1);
    out.add("server_standby", "Whether the server is in recovery.", labels, server.isStandby);
    out.add("wal_position_bytes_total", "WAL written, or on a standby replayed.", labels, offsetOf(server.position));
    out.add("slots_used", "Replication slots that exist.", labels, snapshot.slots.size());
    out.add("slots_max", "max_replication_slots.", labels, server.maxSlots);
    out.add("senders_used", "WAL senders that run.", labels, snapshot.senders.size());
    out.add("senders_max", "max_wal_senders.", labels, server.maxSenders);
    out.add("notify_queue_usage_ratio", "The part of the NOTIFY queue in use.", labels, server.notifyQueueUsage);
}

void exposeSlot(Exposition &out, const Labels &labels, const Slot &slot, const SlotTrend &trend)
{
    out.add("slot_info", "The slot's kind.",
            labels + Labels{{"type", slot.isLogical ? "logical" : "physical"},
                            {"plugin", slot.plugin},
                            {"database", slot.database},
                            {"wal_status", slot.walStatus}},
            1);
    out.add("slot_active", "Whether a consumer holds the slot.", labels, slot.isActive());
    out.add("slot_lost", "Whether the slot was invalidated.", labels, slot.isLost());
    out.add("slot_retained_bytes", "WAL kept from restart_lsn on.", labels, slot.retained);
    out.add("slot_lag_bytes", "WAL not yet confirmed by the consumer.", labels, slot.lag);
    out.add("slot_unsent_bytes", "WAL not yet sent.", labels, slot.unsent);
    out.add("slot_unconfirmed_bytes", "WAL sent but not confirmed.", labels, slot.unconfirmed);
    out.add("slot_safe_wal_bytes", "WAL that can be written before the slot may be lost.", labels, slot.safeWalSize);
    out.add("slot_lag_seconds", "The least age of the first unconfirmed WAL.", labels, trend.lagSeconds);
    out.add("slot_inactive_seconds", "The least time for which the slot has had no consumer.", labels,
            slot.synced == true ? std::nullopt : trend.idleSeconds);
    out.add("slot_xmin_age", "Transactions since the oldest one whose rows the slot keeps.", labels,
            std::max(slot.xminAge, slot.catalogXminAge));
    if (slot.sender) {
        for (const auto &[stage, seconds] : {std::pair("write", slot.sender->writeLag),
                                             {"flush", slot.sender->flushLag},
                                             {"replay", slot.sender->replayLag}})
            out.add("slot_reported_lag_seconds", "Lag times from pg_stat_replication.",
                    labels + Labels{{"stage", stage}}, seconds);
    }
    if (trend.forecast) {
        constexpr std::array Outcomes = {"catches_up", "lost", "disk_full"};
        out.add("slot_forecast_seconds", "Time until the outcome, at the recent rate.",
                labels + Labels{{"outcome", Outcomes.at(size_t(trend.forecast->kind))}}, trend.forecast->seconds);
    }
    for (const auto &[counter, count] : slot.counters.asKeyValueRange())
        out.add("slot_" + QString(counter).replace("total_", "decoded_").replace("_count", "s") + "_total",
                counter + " of pg_stat_replication_slots.", labels, count);
}

void exposeSubscription(Exposition &out, const Labels &labels, const Subscription &subscription)
{
    const SubscriptionWorker *worker = subscription.applyWorker();
    out.add("subscription_enabled", "Whether it is enabled.", labels, subscription.isEnabled);
    out.add("subscription_running", "Whether its apply worker runs.", labels, worker != nullptr);
    out.add("subscription_silence_seconds", "Time since the publisher's last message.", labels,
            worker ? worker->secondsSinceMessage : std::nullopt);
    out.add("subscription_tables_syncing", "Tables whose first copy is not done.", labels, subscription.tablesSyncing);
    out.add("subscription_origin_bytes", "The publisher's position that is applied.", labels,
            offsetOf(subscription.origin));
    for (const auto &[phase, count] : {std::pair("apply", subscription.applyErrors), {"sync", subscription.syncErrors}})
        out.add("subscription_errors_total", "Errors of its workers.", labels + Labels{{"phase", phase}}, count);
    for (const auto &[kind, count] : subscription.conflicts.asKeyValueRange())
        out.add("subscription_conflicts_total", "Conflicts met while applying.", labels + Labels{{"kind", kind}},
                count);
}

} // namespace

QByteArray prometheusText(const QMap<QString, const Observation *> &servers)
{
    Exposition out;
    for (const auto &[name, observation] : servers.asKeyValueRange()) {
        const Labels labels{{"server", name}};
        out.add("up", "Whether the last poll succeeded.", labels, observation != nullptr);
        if (!observation)
            continue;
        exposeServer(out, labels, observation->snapshot);
        for (const Slot &slot : observation->snapshot.slots) {
            if (!slot.isOurs()) // Each has a new name, and would be a new time series.
                exposeSlot(out, labels + Labels{{"slot", slot.name}}, slot, observation->slotTrends[slot.name]);
        }
        for (const Subscription &each : observation->snapshot.subscriptions)
            exposeSubscription(out, labels + Labels{{"database", each.database}, {"subscription", each.name}}, each);
    }
    return out.text();
}

} // namespace Tusk
