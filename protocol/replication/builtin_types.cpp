#include "protocol/replication/builtin_types.h"

#include <format>

namespace Tusk {
namespace {

struct BuiltinType
{
    quint32 oid;
    quint32 arrayOid;
    std::string_view catalogName;
    std::string_view sqlName = catalogName;
};

// PostgreSQL keeps these OIDs the same in every version.
constexpr BuiltinType BuiltinTypes[] = {{16, 1000, "bool", "boolean"},
                                        {17, 1001, "bytea"},
                                        {18, 1002, "char", "\"char\""},
                                        {19, 1003, "name"},
                                        {20, 1016, "int8", "bigint"},
                                        {21, 1005, "int2", "smallint"},
                                        {22, 1006, "int2vector"},
                                        {23, 1007, "int4", "integer"},
                                        {24, 1008, "regproc"},
                                        {25, 1009, "text"},
                                        {26, 1028, "oid"},
                                        {27, 1010, "tid"},
                                        {28, 1011, "xid"},
                                        {29, 1012, "cid"},
                                        {30, 1013, "oidvector"},
                                        {114, 199, "json"},
                                        {142, 143, "xml"},
                                        {600, 1017, "point"},
                                        {601, 1018, "lseg"},
                                        {602, 1019, "path"},
                                        {603, 1020, "box"},
                                        {604, 1027, "polygon"},
                                        {628, 629, "line"},
                                        {650, 651, "cidr"},
                                        {700, 1021, "float4", "real"},
                                        {701, 1022, "float8", "double precision"},
                                        {702, 1023, "abstime"}, // These three are gone from PostgreSQL 12.
                                        {703, 1024, "reltime"},
                                        {704, 1025, "tinterval"},
                                        {718, 719, "circle"},
                                        {774, 775, "macaddr8"},
                                        {790, 791, "money"},
                                        {829, 1040, "macaddr"},
                                        {869, 1041, "inet"},
                                        {1033, 1034, "aclitem"},
                                        {1042, 1014, "bpchar", "character"},
                                        {1043, 1015, "varchar", "character varying"},
                                        {1082, 1182, "date"},
                                        {1083, 1183, "time", "time without time zone"},
                                        {1114, 1115, "timestamp", "timestamp without time zone"},
                                        {1184, 1185, "timestamptz", "timestamp with time zone"},
                                        {1186, 1187, "interval"},
                                        {1266, 1270, "timetz", "time with time zone"},
                                        {1560, 1561, "bit"},
                                        {1562, 1563, "varbit", "bit varying"},
                                        {1700, 1231, "numeric"},
                                        {1790, 2201, "refcursor"},
                                        {2202, 2207, "regprocedure"},
                                        {2203, 2208, "regoper"},
                                        {2204, 2209, "regoperator"},
                                        {2205, 2210, "regclass"},
                                        {2206, 2211, "regtype"},
                                        {2950, 2951, "uuid"},
                                        {2970, 2949, "txid_snapshot"},
                                        {3220, 3221, "pg_lsn"},
                                        {3614, 3643, "tsvector"},
                                        {3615, 3645, "tsquery"},
                                        {3642, 3644, "gtsvector"},
                                        {3734, 3735, "regconfig"},
                                        {3769, 3770, "regdictionary"},
                                        {3802, 3807, "jsonb"},
                                        {3904, 3905, "int4range"},
                                        {3906, 3907, "numrange"},
                                        {3908, 3909, "tsrange"},
                                        {3910, 3911, "tstzrange"},
                                        {3912, 3913, "daterange"},
                                        {3926, 3927, "int8range"},
                                        {4072, 4073, "jsonpath"},
                                        {4089, 4090, "regnamespace"},
                                        {4096, 4097, "regrole"},
                                        {4191, 4192, "regcollation"},
                                        {4451, 6150, "int4multirange"},
                                        {4532, 6151, "nummultirange"},
                                        {4533, 6152, "tsmultirange"},
                                        {4534, 6153, "tstzmultirange"},
                                        {4535, 6155, "datemultirange"},
                                        {4536, 6157, "int8multirange"},
                                        {5038, 5039, "pg_snapshot"},
                                        {5069, 271, "xid8"}};

} // namespace

std::string builtinTypeName(quint32 oid)
{
    for (const BuiltinType &type : BuiltinTypes) {
        if (oid == type.oid || oid == type.arrayOid)
            return std::string(type.sqlName) + (oid == type.oid ? "" : "[]");
    }
    return {};
}

std::string builtinTypeName(std::string_view catalogName)
{
    const bool isArray = catalogName.starts_with('_');
    for (const BuiltinType &type : BuiltinTypes) {
        if (type.catalogName == catalogName.substr(isArray ? 1 : 0))
            return builtinTypeName(isArray ? type.arrayOid : type.oid);
    }
    return std::string(catalogName);
}

std::string withTypeModifier(std::string type, qint32 modifier)
{
    constexpr qint32 HeaderSize = 4;
    const size_t end = std::min({type.find(" with"), type.find('['), type.size()});
    const std::string base = type.substr(0, end);
    if (modifier < 0)
        return type;
    if (base == "numeric") {
        const qint32 scale = (((modifier - HeaderSize) & 0x7ff) ^ 0x400) - 0x400; // 11 bits, signed.
        return type.insert(end, std::format("({},{})", (modifier - HeaderSize) >> 16, scale));
    }
    if (base == "character" || base == "character varying")
        return type.insert(end, std::format("({})", modifier - HeaderSize));
    if (base == "time" || base == "timestamp" || base == "bit" || base == "bit varying")
        return type.insert(end, std::format("({})", modifier));
    return type;
}

} // namespace Tusk
