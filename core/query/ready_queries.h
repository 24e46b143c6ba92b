#pragma once

#include <QList>
#include <QString>

namespace Tusk {

struct ReadyQuery
{
    QString title;
    QString sql;
};

/// Queries for an incident. Each only reads, on any supported version, primary or standby.
QList<ReadyQuery> readyQueries();

} // namespace Tusk
