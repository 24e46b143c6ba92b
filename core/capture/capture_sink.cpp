#include "core/capture/capture_sink.h"

namespace Tusk {

Result<ResumePoint> CaptureSink::begin(const SourceInfo &source)
{
    if (source.mode == WatchMode::Consume && m_path.isEmpty())
        TUSK_CHECK(StreamSink::makeDurable({}));
    TUSK_TRY(writer, CaptureWriter::open(m_path, source, m_limit));
    m_writer = std::move(writer);
    return m_writer->capture()->resumePoint();
}

Status CaptureSink::makeDurable(Lsn position)
{
    return m_writer->makeDurable(position);
}

Status CaptureSink::close()
{
    const std::unique_ptr<CaptureWriter> writer = std::move(m_writer);
    return writer ? writer->close() : Status();
}

} // namespace Tusk
