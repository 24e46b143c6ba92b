#include "core/text/escaping.h"

#include "protocol/base/text.h"

#include <QStringList>

#include <simdjson.h>
#include <unicode/utf8.h>

namespace Tusk {
namespace {

constexpr char HexDigits[] = "0123456789abcdef";

/// The length of the start of `text` that is printable ASCII with no quote or backslash.
size_t plainPrefix(std::string_view text)
{
    constexpr quint64 Ones = 0x0101010101010101;
    size_t at = 0;
    for (quint64 word = 0; at + sizeof word <= text.size(); at += sizeof word) {
        std::memcpy(&word, text.data() + at, sizeof word);
        const quint64 marks =
            (word - Ones * ' ') | ((word ^ Ones * '"') - Ones) | ((word ^ Ones * '\\') - Ones) | (word + Ones) | word;
        if (marks & Ones * 0x80)
            break;
    }
    while (at < text.size() && quint8(text[at] - ' ') < 0x7f - ' ' && text[at] != '"' && text[at] != '\\')
        ++at;
    return at;
}

/// Copies plain runs, and gives `escape` every other character: its code (negative if not UTF-8) and its bytes.
template <typename Escape>
void appendEscaped(TextBuffer &out, std::string_view text, Escape escape)
{
    for (;;) {
        const size_t plain = plainPrefix(text);
        out << text.substr(0, plain);
        if (plain == text.size())
            return;
        text.remove_prefix(plain);
        size_t length = 0;
        UChar32 code = 0;
        U8_NEXT(text.data(), length, text.size(), code);
        escape(code, text.substr(0, length));
        text.remove_prefix(length);
    }
}

bool isControl(UChar32 code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

std::string_view shortEscape(UChar32 code)
{
    return code == '\n' ? "\\n" : code == '\r' ? "\\r" : code == '\t' ? "\\t" : "";
}

} // namespace

bool isUtf8(std::string_view text)
{
    return simdjson::validate_utf8(text);
}

bool appendJsonString(TextBuffer &out, std::string_view text)
{
    bool valid = true;
    out << '"';
    appendEscaped(out, text, [&](UChar32 code, std::string_view bytes) {
        if (code == '"' || code == '\\') {
            out << '\\' << char(code);
        } else if (code < 0) {
            valid = false;
            out << "\\ufffd";
        } else if (!isControl(code)) {
            out << bytes;
        } else if (!shortEscape(code).empty()) {
            out << shortEscape(code);
        } else {
            out << "\\u00" << HexDigits[code >> 4] << HexDigits[code & 15];
        }
    });
    out << '"';
    return valid;
}

void appendHex(TextBuffer &out, std::string_view bytes)
{
    char *at = out.reserve(2 * bytes.size());
    for (const char byte : bytes) {
        *at++ = HexDigits[quint8(byte) >> 4];
        *at++ = HexDigits[byte & 15];
    }
    out.commit(at);
}

void appendPrintable(TextBuffer &out, std::string_view text)
{
    appendEscaped(out, text, [&](UChar32 code, std::string_view bytes) {
        if (!isControl(code)) {
            out << bytes;
        } else if (!shortEscape(code).empty()) {
            out << shortEscape(code);
        } else {
            for (size_t index = 0; index < bytes.size(); ++index)
                appendHex(out << "\\x", bytes.substr(index, 1));
        }
    });
}

QString printableLines(const QString &text)
{
    TextBuffer out;
    for (const QString &line : text.split('\n')) {
        appendPrintable(out, viewOf(line.toUtf8()));
        out << '\n';
    }
    return out.toQString().chopped(1);
}

} // namespace Tusk
