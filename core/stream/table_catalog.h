#pragma once

#include "protocol/client/connection.h"
#include "protocol/replication/table_facts.h"

namespace Tusk {

/// The facts that this plugin leaves out: keys, for following a row and writing SQL. It takes no lock on any table.
Result<std::shared_ptr<const TableCatalog>> readTableCatalog(Connection &connection, const QString &plugin,
                                                             const Context &context);

} // namespace Tusk
