#include "protocol/replication/relation.h"

#include "protocol/replication/builtin_types.h"
#include "protocol/wire/byte_reader.h"
#include "protocol/wire/byte_writer.h"

#include <atomic>

namespace Tusk {

std::string Column::typeWithModifier() const
{
    return withTypeModifier(type, typeModifier);
}

Relation::Relation()
{
    static std::atomic<quint64> made = 0;
    serial = ++made;
}

std::string_view Relation::identityName() const
{
    switch (identity) {
    case 'd': return "default";
    case 'n': return "nothing";
    case 'f': return "full";
    case 'i': return "index";
    default: return "unknown";
    }
}

QByteArray Relation::toDefinition() const
{
    ByteWriter out;
    out.int32(oid).cString(schema).cString(name).byte(identity).int16(qint64(columns.size()));
    for (const Column &column : columns)
        out.cString(column.name)
            .cString(column.type)
            .int32(column.typeOid)
            .int32(column.typeModifier)
            .byte(char(column.isKey));
    return out.body();
}

Result<std::shared_ptr<Relation>> Relation::fromDefinition(std::string_view payload)
{
    ByteReader in(payload);
    auto relation = std::make_shared<Relation>();
    relation->oid = in.uint32();
    relation->schema = in.cString();
    relation->name = in.cString();
    relation->identity = in.byte();
    for (int left = in.uint16(); left > 0 && !in.overran(); --left) {
        relation->columns.push_back({.name = std::string(in.cString()),
                                     .type = std::string(in.cString()),
                                     .typeOid = in.uint32(),
                                     .typeModifier = in.int32(),
                                     .isKey = in.byte() != 0});
    }
    TUSK_CHECK(in.finish("Definition"));
    return relation;
}

} // namespace Tusk
