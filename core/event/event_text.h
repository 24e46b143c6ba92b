#pragma once

#include "core/text/text_buffer.h"
#include "protocol/replication/event.h"

// Events in words, for the list and for a terminal. All of it is on one line and free of control characters.
namespace Tusk {

/// "INSERT", "STREAM START".
std::string_view kindLabel(EventKind kind);
/// The table, tables or channel that the event is about, if any.
void appendSubject(TextBuffer &out, const Event &event);
/// "id=42 status: new→sent". It ends in an ellipsis once it passes `limit` bytes.
void appendSummary(TextBuffer &out, const Event &event, size_t limit = SIZE_MAX / 2);

/// Whether it is a gap with no position, so that only its times say what is missing.
bool isGapInTime(const Event &event);
/// Whether the update is known to have changed this column. A value that was not sent tells nothing.
bool isChanged(const Event &event, size_t column);

} // namespace Tusk
