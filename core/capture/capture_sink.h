#pragma once

#include "core/capture/capture_writer.h"
#include "core/stream/watch.h"

namespace Tusk {

/// Records a stream in a capture: the file at `path`, or with none a private one.
class CaptureSink : public StreamSink
{
public:
    explicit CaptureSink(QString path) : m_path(std::move(path)) {}

    Result<ResumePoint> begin(const SourceInfo &source) override;
    Status add(const Record &record, Events events) override { return m_writer->add(record, events); }
    Status flush() override { return m_writer->flush(); }
    Status makeDurable(Lsn position) override;
    void sampled(const StreamSample &sample) override { m_writer->addSample(sample); }

    /// Null before begin().
    CapturePtr capture() const { return m_writer ? m_writer->capture() : nullptr; }
    /// Writes out the last block.
    Status close();

private:
    QString m_path;
    std::unique_ptr<CaptureWriter> m_writer;
};

} // namespace Tusk
