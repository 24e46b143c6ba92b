#include "core/text/escaping.h"

#include "protocol/base/text.h"

#include <QStringList>
#include <QtEndian>

#include <simdjson.h>
#include <unicode/utf8.h>

#include <bit>

namespace Tusk {
namespace {

constexpr char HexDigits[] = "0123456789abcdef";

/// Up to eight bytes, the first lowest, with zeros after the last.
inline quint64 loadWord(const char *bytes, size_t count)
{
    if (count >= 8)
        return qFromLittleEndian<quint64>(bytes);
    if (count >= 4)
        return qFromLittleEndian<quint32>(bytes) | quint64(qFromLittleEndian<quint32>(bytes + count - 4))
                                                       << 8 * (count - 4);
    const auto byteAt = [bytes](size_t index) { return quint64(quint8(bytes[index])) << 8 * index; };
    return count == 0 ? 0 : byteAt(0) | byteAt(count / 2) | byteAt(count - 1);
}

/// Copies the start of `text` that is printable ASCII with no quote or backslash, and returns its length.
/// It may write eight bytes more.
inline size_t copyPlain(std::string_view text, char *out)
{
    constexpr quint64 Ones = 0x0101010101010101;
    for (size_t at = 0;; at += 8) {
        const quint64 word = loadWord(text.data() + at, text.size() - at);
        qToLittleEndian(word, out + at);
        const quint64 marks =
            (word - Ones * ' ') | ((word ^ Ones * '"') - Ones) | ((word ^ Ones * '\\') - Ones) | (word + Ones) | word;
        if (marks & Ones * 0x80) // The zeros past the end count too.
            return at + std::countr_zero(marks & Ones * 0x80) / 8;
    }
}

/// Copies plain runs, and gives `escape` every other character: its code (negative if not UTF-8) and its bytes.
/// Quotes and backslashes get a backslash if `EscapesQuotes`.
template <bool EscapesQuotes, typename Escape>
void appendEscaped(TextBuffer &out, std::string_view text, Escape escape)
{
    for (;;) {
        char *at = out.reserve(text.size() + 8);
        const size_t plain = copyPlain(text, at);
        at += plain;
        text.remove_prefix(plain);
        if (text.empty()) [[likely]] {
            out.commit(at);
            return;
        }
        size_t length = 0;
        UChar32 code = 0;
        U8_NEXT(text.data(), length, text.size(), code);
        if (EscapesQuotes && (code == '"' || code == '\\')) {
            at[0] = '\\';
            at[1] = char(code);
            out.commit(at + 2);
        } else {
            out.commit(at);
            escape(code, text.substr(0, length));
        }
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
    appendEscaped<true>(out, text, [&](UChar32 code, std::string_view bytes) {
        if (code < 0) {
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
    appendEscaped<false>(out, text, [&](UChar32 code, std::string_view bytes) {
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
