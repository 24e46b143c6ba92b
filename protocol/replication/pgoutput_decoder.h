#pragma once

#include "protocol/replication/binary_value.h"
#include "protocol/replication/decoder.h"

namespace Tusk {

class FieldReader;

/// Decodes pgoutput, protocol versions 1 to 4.
class PgoutputDecoder final : public Decoder
{
protected:
    Result<Events> decodeMessage(const Record &record) override;
    void define(std::shared_ptr<const Relation> relation) override;

private:
    struct Tuple
    {
        std::vector<Cell> cells;
        std::vector<std::string> converted; ///< The text of binary values, by column.
    };

    Status readFields(FieldReader &in, char tag, Lsn lsn);
    Event &startChange(FieldReader &in, EventKind kind, Lsn lsn);
    void openTransaction(quint32 xid, Timestamp time, bool isStreamed);
    void carryStreamOrigin();
    void readCommitFields(FieldReader &in, Event &event);
    void readPrepare(FieldReader &in, EventKind kind);
    void readRelation(FieldReader &in, Lsn lsn);
    void readType(FieldReader &in, Lsn lsn);
    Status readRow(FieldReader &in, EventKind kind, Lsn lsn);
    Status readTuple(FieldReader &in, const Relation &relation, bool keyOnly, Tuple &tuple);
    Status readTruncate(FieldReader &in, Lsn lsn);
    Result<const Relation *> readRelationOid(FieldReader &in);
    void convertBinary(const Relation &relation, size_t column, Tuple &tuple);

    std::unordered_map<quint32, std::string> m_typeNames;
    std::unordered_map<quint32, std::vector<BinaryFormat>> m_binaryFormats;
    const Relation *m_lastRelation = nullptr;
    Tuple m_before;
    Tuple m_after;
    std::vector<const Relation *> m_truncated;
};

} // namespace Tusk
