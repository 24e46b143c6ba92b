#include "core/monitor/history_bucket.h"

#include <QtEndian>

#include <zstd.h>

namespace Tusk {

constexpr size_t LargestBucket = 16 << 20;

HistoryBucket HistoryBucket::of(const Observation &observation)
{
    HistoryBucket bucket{observation.follows, observation.time(), observation.time()};
    const auto set = [&](const QString &subject, Metric metric, std::optional<double> value) {
        const auto [entry, isNew] = bucket.subjects.try_emplace(subject.toUtf8());
        if (isNew)
            entry->second.fill(std::numeric_limits<double>::quiet_NaN());
        if (value)
            entry->second[2 * size_t(metric)] = entry->second[2 * size_t(metric) + 1] = *value;
    };
    const auto number = [](std::optional<Lsn> lsn) { return lsn ? std::optional(double(lsn->value)) : std::nullopt; };
    set({}, Metric::Position, number(observation.snapshot.server.position));
    set({}, Metric::WalRate, observation.walRate);
    for (const Slot &slot : observation.snapshot.slots) {
        if (slot.isOurs() || slot.isLost())
            continue;
        set(slot.name, Metric::Lag, slot.lag);
        set(slot.name, Metric::Unsent, slot.unsent);
        set(slot.name, Metric::Unconfirmed, slot.unconfirmed);
        set(slot.name, Metric::Retained, slot.retained);
        set(slot.name, Metric::LagSeconds, observation.slotTrends[slot.name].lagSeconds);
        set(slot.name, Metric::Position, number(slot.consumed()));
        set(slot.name, Metric::Restart, number(slot.restart));
    }
    return bucket;
}

void HistoryBucket::merge(const HistoryBucket &other)
{
    follows = last ? std::min(follows, other.follows) : other.follows;
    first = last ? std::min(first, other.first) : other.first;
    last = std::max(last, other.last);
    for (const auto &[name, theirs] : other.subjects) {
        Extremes &ours = subjects.try_emplace(name, theirs).first->second;
        for (size_t low = 0; low < ours.size(); low += 2) {
            ours[low] = std::fmin(ours[low], theirs[low]);
            ours[low + 1] = std::fmax(ours[low + 1], theirs[low + 1]);
        }
    }
}

// A subject is its name, a NUL and its extremes as little-endian doubles; a bucket is one zstd frame of them.
QByteArray HistoryBucket::pack() const
{
    QByteArray plain;
    for (const auto &[name, extremes] : subjects) {
        plain.append(name).append(1 + sizeof extremes, '\0');
        qToLittleEndian<quint64>(extremes.data(), qsizetype(extremes.size()), plain.end() - sizeof extremes);
    }
    QByteArray packed(qsizetype(ZSTD_compressBound(plain.size())), Qt::Uninitialized);
    packed.resize(qsizetype(ZSTD_compress(packed.data(), packed.size(), plain.constData(), plain.size(), 1)));
    return packed;
}

bool HistoryBucket::unpack(const QByteArray &packed, const std::function<void(QByteArrayView, const Extremes &)> &take)
{
    const auto size = ZSTD_getFrameContentSize(packed.constData(), packed.size());
    if (size > LargestBucket)
        return false;
    QByteArray plain(qsizetype(size), Qt::Uninitialized);
    if (ZSTD_decompress(plain.data(), size, packed.constData(), packed.size()) != size)
        return false;
    Extremes extremes{};
    for (QByteArrayView rest = plain; !rest.isEmpty();) {
        const qsizetype nameSize = rest.indexOf('\0');
        const qsizetype entrySize = nameSize + 1 + qsizetype(sizeof extremes);
        if (nameSize < 0 || entrySize > rest.size())
            return false;
        qFromLittleEndian<quint64>(rest.data() + nameSize + 1, qsizetype(extremes.size()), extremes.data());
        take(rest.first(nameSize), extremes);
        rest = rest.sliced(entrySize);
    }
    return true;
}

} // namespace Tusk
