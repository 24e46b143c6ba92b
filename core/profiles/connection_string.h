#pragma once

#include "core/profiles/profile.h"
#include "protocol/base/result.h"

namespace Tusk {

/// Whether psql would take the text as a connection string, rather than as a database's name.
bool isConnectionString(const QString &text);
/// Takes a URI, a JDBC URL or keyword=value pairs. Of duplicates the last wins. No error quotes a value.
Result<Keywords> parseConnectionString(const QString &text);
/// The same, for text copied from elsewhere: a leading `psql` or `DATABASE_URL=`, and quotes around it, are dropped.
Result<Keywords> parsePastedConnection(const QString &text);
/// As keyword=value pairs.
QString formatConnectionString(const Keywords &keywords);

} // namespace Tusk
