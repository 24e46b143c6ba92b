#include "app/cli/console.h"

#include "core/text/escaping.h"

#include <cstdio>

namespace Tusk {

Status writeOutput(std::string_view bytes)
{
    if (!bytes.empty() &&
        (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0))
        return fail(Error::Kind::File, tr("Cannot write to standard output: %1.").arg(qt_error_string(errno)));
    return {};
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
