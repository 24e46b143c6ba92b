#include "core/value/value_forms.h"

#include "protocol/base/text.h"

namespace Tusk {

std::optional<QByteArray> decodeBytea(QByteArrayView text)
{
    if (text.startsWith("\\x")) {
        QByteArray bytes = QByteArray::fromHex(QByteArray::fromRawData(text.data() + 2, text.size() - 2));
        return 2 * bytes.size() + 2 == text.size() ? std::optional(bytes) : std::nullopt;
    }
    QByteArray bytes;
    while (!text.isEmpty()) {
        const qsizetype length = text[0] != '\\' ? 1 : text.startsWith("\\\\") ? 2 : 4;
        bool valid = length <= text.size();
        const ushort code = valid && length == 4 ? text.sliced(1, 3).toUShort(&valid, 8) : quint8(text[0]);
        if (!valid || code > 0xff)
            return std::nullopt;
        bytes += char(code);
        text = text.sliced(length);
    }
    return bytes;
}

ValueForms ValueForms::of(const QByteArray &text, const QString &type)
{
    ValueForms forms{type == u"bytea" ? decodeBytea(text).value_or(text) : text};
    if (forms.bytes.size() <= LargestTree)
        forms.tree = type.endsWith("[]") ? parseArrayTree(viewOf(text), type == u"box[]" ? ';' : ',')
                                         : parseJsonTree(forms.bytes);
    return forms;
}

} // namespace Tusk
