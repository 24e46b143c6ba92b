#pragma once

#include "core/change/change_plan.h"

// Each of these needs a connection to the subscription's database.
namespace Tusk {

struct NewSubscription
{
    QString name;
    QString publisher; ///< A connection string, as the subscriber's server will use it.
    QString password;  ///< To add to it.
    QStringList publications;
    QString slotName; ///< By default, the subscription's name.
    bool createsSlot = true;
    bool copiesData = true;
    bool isEnabled = true;
    QMap<QString, QString> options; ///< Further ones for WITH: binary, streaming and so on.
};

Planner createSubscription(const NewSubscription &subscription);
Planner enableSubscription(const QString &name, bool enabled);
Planner refreshSubscription(const QString &name, bool copiesData);
/// `finishLsn` is the one that the subscriber's error message gives.
Planner skipTransaction(const QString &name, const QString &finishLsn);
/// With `keepsSlot` the publisher need not be there.
Planner dropSubscription(const QString &name, bool keepsSlot);

} // namespace Tusk
