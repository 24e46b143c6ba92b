#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

struct ChannelSuggestions
{
    /// Each channel, with where it was found: "function public.announce".
    QMap<QString, QStringList> places;
    /// What could not be searched, or names that are only made at run time.
    QStringList notes;
};

/// PostgreSQL keeps no list of channels. This looks in function bodies, trigger arguments, rules, the sessions' last
/// statements and queue tables.
Result<ChannelSuggestions> findChannels(Connection &connection, const Context &context);

} // namespace Tusk
