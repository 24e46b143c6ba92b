#pragma once

#include <QObject>

namespace Tusk {

class ServerLink;

/// A ServerLink service that tells other views what the Changes view's stream sees.
class ChangeFeed : public QObject
{
    Q_OBJECT

public:
    explicit ChangeFeed(ServerLink &) {}

Q_SIGNALS:
    /// Rows of these tables, each as "schema.table" with no quotes, were changed or truncated.
    void tablesChanged(const QStringList &tables);
};

} // namespace Tusk
