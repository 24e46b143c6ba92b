#include "core/value/visible_text.h"

#include "core/text/escaping.h"

namespace Tusk {

QString visibleText(QByteArrayView bytes)
{
    TextBuffer out;
    for (std::string_view rest(bytes.data(), bytes.size());;) {
        const size_t kept = rest.find_first_of("\n\t");
        appendPrintable(out, rest.substr(0, kept));
        if (kept == std::string_view::npos)
            return out.toQString();
        out << rest[kept];
        rest.remove_prefix(kept + 1);
    }
}

} // namespace Tusk
