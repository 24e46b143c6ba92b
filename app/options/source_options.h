#pragma once

#include "app/options/arguments.h"
#include "core/capture/capture_writer.h"
#include "core/stream/watch.h"

namespace Tusk {

/// The options that say what to watch, and until when.
class SourceOptions
{
public:
    void declare(Arguments &arguments);
    bool isGiven() const;
    WatchOptions resolve() const;

    QString capturePath;
    CaptureLimit captureLimit;

private:
    WatchOptions m_options;
    QString m_copyOf;
    QString m_consume;
};

} // namespace Tusk
