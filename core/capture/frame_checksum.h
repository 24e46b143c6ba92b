#pragma once

#include <QByteArray>

// zstd's own checksum covers the unpacked records and takes a fifth of the time of reading them, so a block's frame is
// followed by a checksum of its packed bytes instead.
namespace Tusk {

void appendChecksum(QByteArray &frame);
/// Also true of a frame with a checksum of its own, which zstd checks while it unpacks.
bool passesChecksum(QByteArrayView body);

} // namespace Tusk
