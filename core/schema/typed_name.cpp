#include "core/schema/typed_name.h"

#include <QRegularExpression>

namespace Tusk {

QString foldedName(QString name)
{
    for (QChar &letter : name)
        letter = letter.unicode() < 128 ? letter.toLower() : letter;
    return name;
}

QString nameAsRead(const QString &typed)
{
    return typed.startsWith('"') ? typed.mid(1, typed.size() - 2).replace("\"\"", "\"") : foldedName(typed.trimmed());
}

std::optional<TypedTableName> TypedTableName::parse(const QString &text)
{
    static const QRegularExpression shape(R"re(^(?:("(?:[^"]|"")+"|[^".]+)\.)?("(?:[^"]|"")+"|[^".]+)$)re");
    const QRegularExpressionMatch parts = shape.match(text.trimmed());
    return parts.hasMatch() ? std::optional(TypedTableName{parts.captured(1), parts.captured(2)}) : std::nullopt;
}

} // namespace Tusk
