#include "app/cli/console.h"

#include "core/text/escaping.h"
#include "platform/io.h"

#include <cerrno>
#include <cstdio>

namespace Tusk {

Status writeOutput(std::string_view bytes)
{
    if (Platform::writeToOutput(bytes))
        return {};
    const int cause = errno;
    if (cause == EINTR)
        return fail(Error::Kind::File, tr("The output was cut short, as its reader had stopped."));
    return fail({.kind = Error::Kind::File,
                 .message = tr("Cannot write to standard output: %1.").arg(qt_error_string(cause)),
                 .reason = cause == EPIPE ? Error::Reason::OutputClosed : Error::Reason::None});
}

void say(const QString &text)
{
    std::fputs((printableLines(text) + '\n').toUtf8().constData(), stderr);
}

ExitStatus wrongUsage(const QString &text)
{
    say(text);
    return ExitStatus::WrongUsage;
}

} // namespace Tusk
