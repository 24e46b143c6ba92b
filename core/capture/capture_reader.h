#pragma once

#include "core/capture/capture.h"

struct ZSTD_DCtx_s;

namespace Tusk {

/// Decodes a capture's blocks. Each thread needs a reader of its own.
class CaptureReader
{
public:
    /// Returns whether to go on. What it is given lives only during the call.
    using Visitor = std::function<bool(qint64 number, const Record &, const Event &)>;
    using RecordVisitor = std::function<bool(qint64 firstNumber, const Record &, Events)>;

    explicit CaptureReader(CapturePtr capture);

    const Capture &capture() const { return *m_capture; }

    /// The block's records, uncompressed; they live until another block is read.
    Result<std::string_view> records(const Capture::Block &block);
    /// A record may hold no events. What cannot be read of a damaged block is visited as one gap.
    void visitRecords(const Capture::Block &block, const RecordVisitor &visitor);
    void visit(const Capture::Block &block, const Visitor &visitor);
    /// Visits one event, and lists the protocol fields of its message first.
    Status inspect(qint64 number, QList<MessageField> &fields, const Visitor &visitor);

private:
    /// Counts the events in `number`, which starts at the block's first.
    Status decode(const Capture::Block &block, Decoder &decoder, qint64 &number, const RecordVisitor &visitor);

    CapturePtr m_capture;
    std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s *)> m_decompressor;
    QByteArray m_compressed;
    QByteArray m_records;
    qint64 m_loadedBlock = -1; ///< Its first event.
};

} // namespace Tusk
