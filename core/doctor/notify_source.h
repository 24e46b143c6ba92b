#pragma once

#include <QStringList>

// What can be learnt about LISTEN and NOTIFY from the text of statements and of PL/pgSQL functions.
namespace Tusk::Doctor {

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
/// What an unquoted name becomes.
QString foldedName(QString name);

} // namespace Tusk::Doctor
