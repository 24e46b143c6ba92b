#include "ui/overview/server_tiles.h"

#include "core/text/units.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

namespace Tusk {

ServerTiles::ServerTiles()
{
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(Space::Small);
    const std::pair<QString, QString> tiles[] = {
        {tr("Server"), tr("Its role and version, and the user that is connected")},
        {tr("wal_level"), tr("Logical replication needs \"logical\". The cap is max_slot_wal_keep_size.")},
        {tr("Slots"), tr("Replication slots, of max_replication_slots")},
        {tr("Senders"), tr("Processes that stream WAL to a consumer, of max_wal_senders")},
        {tr("WAL rate"), tr("How fast the write-ahead log grows, and its position now")},
        {tr("NOTIFY queue"),
         tr("Notifications that some listener has yet to read. Once it is full, every NOTIFY fails.")}};
    for (const auto &[title, meaning] : tiles) {
        auto *card = new QFrame;
        setLook(card, "card");
        card->setAccessibleName(title);
        card->setToolTip(meaning);
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto *column = new QVBoxLayout(card);
        column->setContentsMargins(Space::Medium, Space::Medium, Space::Small, Space::Medium);
        column->setSpacing(2);
        column->addWidget(plainLabel(title, "muted"));
        column->addWidget(m_values.emplace_back(plainLabel({}, "title")));
        column->addWidget(m_notes.emplace_back(plainLabel({}, "muted")));
        m_values.last()->setObjectName("tile:" + title);
        m_values.last()->setTextInteractionFlags(Qt::TextSelectableByMouse);
        row->addWidget(card, m_values.size() == 1 ? 5 : 4);
    }
}

void ServerTiles::setObservation(const Observation &observation)
{
    const Snapshot &snapshot = observation.snapshot;
    const ServerFacts &server = snapshot.server;
    const auto share = [](qint64 used, qint64 most) {
        return std::pair(tr("%1 of %2").arg(used).arg(most),
                         used >= most ? tr("none free") : tr("%1 free").arg(most - used));
    };
    const QList<std::pair<QString, QString>> tiles{
        {server.isStandby ? tr("Standby") : tr("Primary"),
         tr("%1.%2, as %3").arg(server.version / 10000).arg(server.version % 10000).arg(server.user)},
        {server.walLevel, server.maxSlotWalKeepSize
                              ? tr("slots keep up to %1").arg(formatBytes(double(*server.maxSlotWalKeepSize)))
                              : tr("no cap on slots' WAL")},
        share(snapshot.slots.size(), server.maxSlots),
        share(snapshot.senders.size(), server.maxSenders),
        {observation.walRate ? tr("%1/s").arg(formatBytes(*observation.walRate)) : "–",
         tr("at %1").arg(server.position.toString())},
        {server.notifyQueueUsage > 0 && server.notifyQueueUsage < 0.001
             ? tr("< 0.1%")
             : tr("%1%").arg(std::round(server.notifyQueueUsage * 1000) / 10),
         tr("in use")}};
    for (qsizetype place = 0; place < tiles.size(); ++place) {
        m_values[place]->setText(tiles[place].first);
        m_notes[place]->setText(tiles[place].second);
    }
}

} // namespace Tusk
