#pragma once

#include "core/text/text_buffer.h"

namespace Tusk {

bool isUtf8(std::string_view text);

/// Appends a quoted JSON string. False if the text was not UTF-8, and U+FFFD stands in for the stray bytes.
bool appendJsonString(TextBuffer &out, std::string_view text);
void appendHex(TextBuffer &out, std::string_view bytes);
/// Appends text on one line and harmless to a terminal: controls and stray bytes become `\n`, `\x1b` and so on.
void appendPrintable(TextBuffer &out, std::string_view text);
/// The same for a message, whose line breaks stay.
QString printableLines(const QString &text);

} // namespace Tusk
