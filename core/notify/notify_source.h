#pragma once

#include <QStringList>

#include <optional>

// What can be learnt about LISTEN and NOTIFY from the text of statements and of PL/pgSQL functions.
namespace Tusk {

/// A call of pg_notify, or a NOTIFY.
struct NotifyCall
{
    QString text;    ///< As written, whole.
    QString channel; ///< An SQL expression; a literal for NOTIFY.
    QString payload; ///< An SQL expression; empty for NOTIFY, whose payload is fixed.
};

/// The channels that a script listens on, folded as the server does.
QStringList listenedChannels(const QString &script);
QList<NotifyCall> notifyCalls(const QString &body);
/// The expression with each variable replaced by what the function last assigns to it before the call.
QString inlineVariables(const QString &expression, const QString &body, const NotifyCall &call);
/// The text of an expression that is one string literal; otherwise empty.
QString literalText(const QString &expression);
/// Whether it calls only built-in functions that compute a value, so that running it runs nobody's code.
bool isPlainExpression(const QString &expression);

/// What a trigger tells its function.
struct TriggerCall
{
    /// From pg_trigger.tgargs in hex.
    static QStringList argumentsFrom(const QString &hex);

    QString schema;
    QString table;
    QStringList arguments;
};

/// The value of an expression that only joins literals and trigger variables.
std::optional<QString> evaluateChannel(const QString &expression, const std::optional<TriggerCall> &trigger);

struct ChannelMentions
{
    QStringList channels;
    bool hasComputedOne = false;
};

/// The channels that the text notifies or listens on, also in the strings that it may execute.
ChannelMentions channelsMentionedIn(const QString &source, const std::optional<TriggerCall> &trigger = {});

} // namespace Tusk
