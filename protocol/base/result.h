#pragma once

#include <QCoreApplication>
#include <QMap>
#include <QString>

#include <expected>

namespace Tusk {

/// Translates text outside a QObject.
inline QString tr(const char *text, const char *disambiguation = nullptr, int count = -1)
{
    return QCoreApplication::translate("Tusk", text, disambiguation, count);
}

/// An ErrorResponse or NoticeResponse: every field, by its code in the protocol.
struct ServerMessage
{
    QMap<char, QString> fields;

    QString severity() const { return fields.value('V', fields.value('S')); }
    QString sqlState() const { return fields.value('C'); }
    QString message() const { return fields.value('M'); }
    QString detail() const { return fields.value('D'); }
    QString hint() const { return fields.value('H'); }
};

struct Error
{
    enum class Kind {
        Input,      ///< What the user typed or gave us cannot be used.
        Refused,    ///< We will not do it, for safety or because something it needs is missing.
        Server,     ///< The server reported an error; see `server`.
        Connection, ///< The connection failed or was lost.
        Protocol,   ///< The peer sent what the protocol does not allow.
        TimedOut,
        TooSlow, ///< A statement passed the user's time limit.
        Cancelled,
        File,
    };

    /// A cause that some caller acts on. Code never matches an error's words, which may be translated.
    enum class Reason { None, TlsHandshake, LastFreeSlot, NoUsablePublication, OutputClosed };

    Kind kind = Kind::Input;
    QString message;
    QString hint; ///< The next step, in words.
    QString fix;  ///< SQL that mends it.
    ServerMessage server;
    Reason reason = Reason::None;

    static Error fromServer(const ServerMessage &message);

    QString sqlState() const { return server.sqlState(); }
    /// Whether the same thing may work on a new connection a little later.
    bool isTransient() const;
    /// The message, detail, hint and fix, a line each.
    QString toString() const;
};

template <typename T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

inline std::unexpected<Error> fail(Error error)
{
    return std::unexpected(std::move(error));
}

inline std::unexpected<Error> fail(Error::Kind kind, QString message, QString hint = {}, QString fix = {})
{
    return fail(Error{.kind = kind, .message = std::move(message), .hint = std::move(hint), .fix = std::move(fix)});
}

} // namespace Tusk

/// Returns the error of a failed Result from the calling function.
#define TUSK_CHECK(...)                                                                                                \
    do {                                                                                                               \
        if (auto &&tuskChecked = (__VA_ARGS__); !tuskChecked) [[unlikely]]                                             \
            return ::Tusk::fail(tuskChecked.error());                                                                  \
    } while (false)

/// Declares `name` as the value of a Result, or returns its error from the calling function.
#define TUSK_TRY(name, ...)                                                                                            \
    auto name##Outcome = (__VA_ARGS__);                                                                                \
    if (!name##Outcome) [[unlikely]]                                                                                   \
        return ::Tusk::fail(std::move(name##Outcome).error());                                                         \
    auto &name = *name##Outcome // NOLINT(bugprone-macro-parentheses): a declaration.
