#pragma once

#include "protocol/replication/relation.h"

#include <map>

namespace Tusk {

/// What the catalog said of a table when the stream began, and its plugin does not say.
struct TableFacts
{
    char identity = 0;
    bool isInherited = false;     ///< Other tables inherit from it; partitions do not count.
    std::vector<std::string> key; ///< The columns of the identity index, or else of the primary key.
    std::vector<std::string> generated;
    std::vector<Column> columns; ///< Only under identity FULL.
};

/// By schema and name.
using TableCatalog = std::map<std::pair<std::string, std::string>, TableFacts>;

} // namespace Tusk
