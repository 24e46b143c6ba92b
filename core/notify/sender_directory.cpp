#include "core/notify/sender_directory.h"

namespace Tusk {

/// Covers the time from a message to the question about it.
constexpr qint64 SenderSlackMicros = 3'000'000;
constexpr qsizetype MostSenders = 100'000;

SenderDirectory::SenderDirectory(ServerLink &server) : m_server(server) {}

void SenderDirectory::lookUp(const QSet<quint32> &pids)
{
    m_wanted += pids;
    ask();
}

QString SenderDirectory::describe(quint32 pid, Timestamp time) const
{
    const Sender sender = m_senders.value(pid);
    return sender.from <= time && time <= sender.until ? sender.description : QString();
}

void SenderDirectory::ask()
{
    if (m_wanted.isEmpty() || std::exchange(m_isAsking, true))
        return;
    QStringList pids;
    for (const quint32 pid : std::exchange(m_wanted, {}))
        pids.append(QString::number(pid));
    const auto read = [pids](Connection &connection, const Context &context) {
        return connection.query("SELECT pid, application_name, usename, "
                                "extract(epoch FROM now() - backend_start) AS age "
                                "FROM pg_catalog.pg_stat_activity WHERE pid = ANY ($1)",
                                {'{' + pids.join(',') + '}'}, context.within(10s));
    };
    whenDone(m_server.pool().run(read), this, [this](const Result<ResultSet> &sessions) {
        if (sessions)
            take(*sessions);
        QTimer::singleShot(1s, this, [this] {
            m_isAsking = false;
            ask();
        });
    });
}

void SenderDirectory::take(const ResultSet &sessions)
{
    const qint64 now = Timestamp::now().micros;
    if (m_senders.size() > MostSenders)
        m_senders.clear();
    for (const Row &row : sessions.rows) {
        Sender &sender = m_senders[quint32(row.integer("pid").value_or(0))];
        QStringList names = {row.text("application_name"), row.text("usename")};
        names.removeAll(QString());
        const QString description = names.join(" · ");
        // A pool's session changes its application name, and another role's age is hidden.
        if (!sender.from)
            sender.from = {now - qint64(row.real("age").value_or(0) * 1e6) - SenderSlackMicros};
        else if (sender.description != description)
            sender.from = {now - SenderSlackMicros};
        sender.description = description;
        sender.until = {now + SenderSlackMicros};
    }
    Q_EMIT updated();
}

} // namespace Tusk
