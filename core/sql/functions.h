#pragma once

#include <QString>

namespace Tusk {

enum class FunctionEffect {
    Pure,     ///< Its result follows from its arguments.
    Observes, ///< It changes nothing, but reads the clock or the server's state.
    Unknown,
    Escapes, ///< It changes something even in a read-only transaction, or runs SQL that we cannot see.
};

FunctionEffect functionEffect(const QString &name);

} // namespace Tusk
