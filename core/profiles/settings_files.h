#pragma once

#include "core/profiles/profile.h"
#include "protocol/base/result.h"

namespace Tusk {

/// Keywords, and where they were found.
struct KeywordSource
{
    QString origin;
    Keywords keywords;
};

/// A section of the user's pg_service.conf, or else of the system's.
Result<KeywordSource> readService(const QString &name);
/// The `pgsql:` map of the first of these YAML files that exists. Its `url` wins over its other keys, as in libpq.
Result<KeywordSource> readConfigFile(const QStringList &candidates);

} // namespace Tusk
