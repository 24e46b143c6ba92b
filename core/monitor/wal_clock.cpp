#include "core/monitor/wal_clock.h"

namespace Tusk {

constexpr qsizetype MostMarks = 4000;

void WalClock::add(Mark mark)
{
    if (!m_marks.isEmpty() && mark.position <= m_marks.last().position)
        return;
    m_marks.append(mark);
    if (m_marks.size() < MostMarks)
        return;
    QList<Mark> thinned;
    for (const Mark &each : std::as_const(m_marks)) { // What stays is still right to half a percent of its age.
        if (thinned.isEmpty() || each.time - thinned.last().time >= (mark.time - each.time) / 200)
            thinned.append(each);
    }
    m_marks = thinned;
}

std::optional<double> WalClock::ageAfter(Lsn position, qint64 now) const
{
    const auto next = std::ranges::upper_bound(m_marks, position, {}, &Mark::position);
    if (next == m_marks.begin() && (next == m_marks.end() || next->time >= now))
        return std::nullopt;
    return next == m_marks.end() ? 0 : double(std::max<qint64>(now - next->time, 0)) / 1000;
}

Result<QList<WalClock::Mark>> readWalFileMarks(Connection &connection, const Snapshot &snapshot, const Context &context)
{
    QList<WalClock::Mark> marks;
    if (!snapshot.server.rights.walFolder)
        return marks;
    TUSK_TRY(files, connection.query(
                        "SELECT substr(name, 9, 8) AS high, substr(name, 17) AS low, size, "
                        "extract(epoch FROM clock_timestamp() - modification) AS age "
                        "FROM (SELECT *, row_number() OVER (ORDER BY name) - 1 AS place, count(*) OVER () AS total "
                        "FROM pg_catalog.pg_ls_waldir() WHERE name ~ '^[0-9A-F]{24}$') files "
                        "WHERE place % (total / 1000 + 1) = 0 ORDER BY high DESC, low DESC, age",
                        context));
    qint64 writtenBy = snapshot.time.unixMillis();
    const qint64 now = Timestamp::now().unixMillis();
    for (const Row &file : files.rows) {
        const auto size = quint64(file.integer("size").value_or(0));
        const Lsn start{(file.text("high").toULongLong(nullptr, 16) << 32) +
                        file.text("low").toULongLong(nullptr, 16) * size};
        const Lsn end = std::min(Lsn{start.value + size}, snapshot.server.position);
        // A file ahead of the server is a recycled one, and its date that of its former life.
        if (start >= snapshot.server.position || (!marks.isEmpty() && marks.first().position == end))
            continue;
        writtenBy =
            std::min(writtenBy, now - qint64(1000 * (file.real("age").value_or(0) - 1))); // Dates are cut short.
        marks.prepend({end, writtenBy});
    }
    return marks;
}

} // namespace Tusk
