#pragma once

#include "core/monitor/alerts.h"
#include "ui/monitor/grid.h"

// How a subscription and its tables read.
namespace Tusk {

QList<Grid::Column> subscriptionColumns();
QString subscriptionKey(const Subscription &subscription);
GridRow subscriptionRow(const Subscription &subscription, const Alert *alert);
QList<GridRow> subscriptionFacts(const Subscription &subscription);

QList<Grid::Column> subscribedTableColumns();
GridRow subscribedTableRow(const SubscriptionTable &table);

} // namespace Tusk
