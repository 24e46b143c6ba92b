#pragma once

#include "core/server/server_link.h"
#include "protocol/base/timestamp.h"

#include <QSet>
#include <QTimer>

namespace Tusk {

/// A ServerLink service that knows who is behind the pids of notifications, if they were still connected when asked.
class SenderDirectory : public QObject
{
    Q_OBJECT

public:
    explicit SenderDirectory(ServerLink &server);

    void lookUp(const QSet<quint32> &pids);
    /// "billing · alice". Empty unless the pid was seen to be that session's at about this time, since pids are reused.
    QString describe(quint32 pid, Timestamp time) const;

Q_SIGNALS:
    void updated();

private:
    struct Sender
    {
        QString description;
        Timestamp from;
        Timestamp until;
    };

    void ask();
    void take(const ResultSet &sessions);

    ServerLink &m_server;
    QHash<quint32, Sender> m_senders;
    QSet<quint32> m_wanted;
    bool m_isAsking = false;
};

} // namespace Tusk
