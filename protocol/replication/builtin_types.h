#pragma once

#include <QtGlobal>

#include <string>

namespace Tusk {

/// The name of a type that pgoutput never describes, as format_type() spells it. Empty for any other OID.
std::string builtinTypeName(quint32 oid);
/// The same spelling for a name in pg_type, such as "int4" or "_varchar".
std::string builtinTypeName(std::string_view catalogName);

/// Adds the length, precision or scale, for the types whose modifier we can read.
std::string withTypeModifier(std::string type, qint32 modifier);

} // namespace Tusk
