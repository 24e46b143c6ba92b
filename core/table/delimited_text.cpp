#include "core/table/delimited_text.h"

#include <string>

namespace Tusk {
namespace {

bool needsQuotes(std::string_view text, char separator)
{
    // Eight bytes at a time: a byte of the XOR is zero where the text has the character.
    constexpr quint64 Ones = 0x0101010101010101;
    const auto holdsSpecial = [separator](quint64 word) {
        const auto marks = [word](char wanted) { return ((word ^ Ones * wanted) - Ones) & ~word; };
        return ((marks(separator) | marks('"') | marks('\n') | marks('\r')) & Ones * 0x80) != 0;
    };
    quint64 word = 0;
    if (text.size() < sizeof word) {
        for (const char character : text)
            word = word << 8 | quint8(character);
        return holdsSpecial(word) || text == "\\."; // Alone on a line, that would end a COPY.
    }
    for (size_t at = 0; at < text.size(); at += sizeof word) {
        std::memcpy(&word, text.data() + std::min(at, text.size() - sizeof word), sizeof word);
        if (holdsSpecial(word))
            return true;
    }
    return false;
}

} // namespace

void appendDelimitedField(TextBuffer &out, std::string_view text, char separator)
{
    if (!needsQuotes(text, separator)) {
        out << text;
        return;
    }
    char *at = out.reserve(2 * text.size() + 2);
    *at++ = '"';
    for (const char character : text) {
        at[0] = character;
        at[1] = '"';
        at += 1 + (character == '"');
    }
    *at++ = '"';
    out.commit(at);
}

void appendSpreadsheetField(TextBuffer &out, std::string_view text, char separator)
{
    const bool isFormula = text.substr(0, 1).find_first_of("=+-@\t\r") == 0 &&
                           text.find_first_not_of("0123456789.", 1) != std::string_view::npos;
    if (isFormula)
        appendDelimitedField(out, '\'' + std::string(text), separator);
    else
        appendDelimitedField(out, text, separator);
}

} // namespace Tusk
