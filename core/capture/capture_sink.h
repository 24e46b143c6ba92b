#pragma once

#include "core/capture/capture_writer.h"
#include "core/stream/watch.h"

namespace Tusk {

/// Records a stream in a capture: the file at `path`, or with none a private one.
class CaptureSink : public StreamSink
{
public:
    explicit CaptureSink(QString path, CaptureLimit limit = {}) : m_path(std::move(path)), m_limit(limit) {}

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
    CaptureLimit m_limit;
    std::unique_ptr<CaptureWriter> m_writer;
};

} // namespace Tusk
