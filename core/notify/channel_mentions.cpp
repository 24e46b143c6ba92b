#include "core/notify/discovery.h"
#include "core/notify/sending.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

QRegularExpression sqlPattern(const QString &pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption |
                                           QRegularExpression::DotMatchesEverythingOption |
                                           QRegularExpression::UseUnicodePropertiesOption);
}

QString withoutComments(const QString &source)
{
    static const QRegularExpression pieces = sqlPattern(R"(('[^']*'|"[^"]*")|--[^\n]*|/\*.*?\*/)");
    return QString(source).replace(pieces, "\\1");
}

/// The value of the expression at `offset`, if it only joins literals, trigger variables and variables set once.
std::optional<QString> evaluateName(const QString &source, qsizetype offset, const std::optional<TriggerCall> &trigger,
                                    int depth = 0)
{
    static const QRegularExpression term =
        sqlPattern(R"(\G[\s(]*(?:'(?<text>(?:[^']|'')*)'|tg_argv\[(?<index>\d+)\]|(?<word>\w+)))"
                   R"((?:\s*(?:::\s*\w+|\)))*\s*(?<next>\|\||[,;]))");
    for (QString name;;) {
        const QRegularExpressionMatch match = term.match(source, offset);
        const QString word = match.captured("word").toLower();
        if (match.hasCaptured("text")) {
            name += match.captured("text").replace("''", "'");
        } else if (trigger && match.hasCaptured("index")) {
            name += trigger->arguments.value(match.captured("index").toInt());
        } else if (trigger && (word == "tg_table_name" || word == "tg_relname" || word == "tg_table_schema")) {
            name += word == "tg_table_schema" ? trigger->schema : trigger->table;
        } else if (!word.isEmpty() && depth < 3) {
            const QRegularExpressionMatch set =
                sqlPattern("\\b" + word + R"(\s*(?:constant\s+)?(?:\w+(?:\(\d+\))?\s*)?(?::?=|default\b))")
                    .match(source);
            const std::optional<QString> value =
                set.hasMatch() ? evaluateName(source, set.capturedEnd(), trigger, depth + 1) : std::nullopt;
            if (!value)
                return std::nullopt;
            name += *value;
        } else {
            return std::nullopt;
        }
        if (match.captured("next") != "||")
            return name;
        offset = match.capturedEnd();
    }
}

} // namespace

ChannelMentions channelsMentionedIn(QString source, const std::optional<TriggerCall> &trigger)
{
    static const QRegularExpression call = sqlPattern(R"(\bpg_notify\s*\()");
    static const QRegularExpression command = sqlPattern(
        R"re((?:^|[;'($]|\b(?:begin|then|else|loop|do|also|instead))\s*(?:notify|listen)\s+(?:"((?:[^"]|"")+)"|([\w$]+))\s*(?=[,;')]|$))re");

    source = withoutComments(source);
    ChannelMentions mentions;
    for (const QRegularExpressionMatch &match : call.globalMatch(source)) {
        const std::optional<QString> name = evaluateName(source, match.capturedEnd(), trigger);
        mentions.hasComputedOne = mentions.hasComputedOne || !name;
        mentions.channels.append(name.value_or(QString()));
    }
    for (const QRegularExpressionMatch &match : command.globalMatch(source)) {
        // PostgreSQL folds only ASCII letters.
        mentions.channels.append(match.hasCaptured(1) ? match.captured(1).replace("\"\"", "\"")
                                                      : QString::fromUtf8(match.captured(2).toUtf8().toLower()));
    }
    mentions.channels.removeIf([](const QString &name) { return !checkChannel(name); });
    mentions.channels.removeDuplicates();
    return mentions;
}

} // namespace Tusk
