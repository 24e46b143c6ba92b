#pragma once

#include "core/text/text_buffer.h"

namespace Tusk {

/// Appends one field of CSV or TSV, quoted where `psql --csv` would quote it.
void appendDelimitedField(TextBuffer &out, std::string_view text, char separator = ',');
/// The same, after an apostrophe if a spreadsheet would otherwise run the text as a formula.
void appendSpreadsheetField(TextBuffer &out, std::string_view text, char separator = ',');

} // namespace Tusk
