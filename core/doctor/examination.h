#pragma once

#include "core/doctor/doctor.h"
#include "core/doctor/facts.h"

namespace Tusk::Doctor {

/// Gathers Facts. A step that fails is noted as not checked, and the rest go on.
struct Examination
{
    /// Whether the outcome is a value; if not, notes why `subject` could not be checked for findings of this id.
    template <typename T>
    bool succeeded(const Result<T> &outcome, const QString &id, const QString &subject)
    {
        if (!outcome)
            skip(id, subject, outcome.error());
        return outcome.has_value();
    }
    void skip(const QString &id, const QString &subject, const Error &error);
    /// The context of one long search.
    Context limited() const { return context.within(options.timeLimit); }

    // examine_backlogs.cpp
    void readBacklogs();
    // examine_subscription.cpp
    void examineRights(SubscriptionFacts &link);
    void examineSenderRights();
    void findFilledTables(SubscriptionFacts &link);
    void readPartitionBounds(SubscriptionFacts &link);
    // examine_changes.cpp
    void rehearseBacklog(SubscriptionFacts &link, const Context &limit);
    void rehearseSamples(SubscriptionFacts &link, const Context &limit);

    Facts &facts;
    Connection &publisher;
    Connection *subscriber;
    const Options &options;
    const Context &context;
};

} // namespace Tusk::Doctor
