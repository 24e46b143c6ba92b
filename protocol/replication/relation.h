#pragma once

#include "protocol/base/result.h"

#include <memory>
#include <string>
#include <vector>

namespace Tusk {

struct Column
{
    std::string name;
    std::string type;    ///< As format_type() spells it, without the modifier.
    quint32 typeOid = 0; ///< 0 if the plugin does not say.
    qint32 typeModifier = -1;
    bool isKey = false;

    bool operator==(const Column &) const = default;
    /// "numeric(12,2)".
    std::string typeWithModifier() const;
};

/// A table as it was defined at one point of the stream. It never changes; a new definition is a new object.
struct Relation : std::enable_shared_from_this<Relation>
{
    Relation();

    quint32 oid = 0; ///< 0 if the plugin does not say.
    std::string schema;
    std::string name;
    char identity = 0; ///< As pg_class.relreplident; 0 if the plugin does not say.
    std::vector<Column> columns;
    quint64 serial; ///< Unique in this process: a key for caches.

    std::string qualifiedName() const { return schema + '.' + name; }
    /// "default", "nothing", "full", "index" or "unknown".
    std::string_view identityName() const;

    QByteArray toDefinition() const;
    static Result<std::shared_ptr<Relation>> fromDefinition(std::string_view payload);
};

} // namespace Tusk
