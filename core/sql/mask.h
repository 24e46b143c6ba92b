#pragma once

#include <QString>

namespace Tusk {

/// SQL that is safe to log or store: passwords are replaced by ********, in role commands and user mappings,
/// and inside connection strings, function bodies and comments.
QString maskSecrets(const QString &sql);
/// The same for text that is not SQL, such as a connection string or an error's message.
QString maskConnectionSecrets(QString text);

} // namespace Tusk
