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

    explicit CaptureReader(CapturePtr capture);

    const Capture &capture() const { return *m_capture; }

    /// The block's records, uncompressed; they live until another block is read.
    Result<std::string_view> records(const Capture::Block &block);
    Status visit(const Capture::Block &block, const Visitor &visitor);
    /// Visits one event, and lists the protocol fields of its message first.
    Status inspect(qint64 number, QList<MessageField> &fields, const Visitor &visitor);

private:
    Status decode(const Capture::Block &block, const Visitor &visitor, qint64 traceFrom, QList<MessageField> *fields);

    CapturePtr m_capture;
    std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s *)> m_decompressor;
    QByteArray m_compressed;
    QByteArray m_records;
    qint64 m_loadedOffset = 0;
};

} // namespace Tusk
