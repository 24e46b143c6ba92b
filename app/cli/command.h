#pragma once

#include "app/options/arguments.h"
#include "protocol/base/context.h"

namespace Tusk {

enum class ExitStatus {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    FoundSomething = 3,
    OutputClosed = 141, ///< What a shell reports for a tool that SIGPIPE ended.
};

/// One command of tuskscope-cli. A file in commands/ defines it and registers it:
///     const CommandRegistration<Watch> registration("watch", QT_TR_NOOP("Show changes as they happen"));
class Command
{
public:
    virtual ~Command() = default;
    virtual void declare(Arguments &arguments) = 0;
    /// Ctrl-C and SIGTERM cancel the context.
    virtual Result<ExitStatus> run(const Context &context) = 0;

    struct Entry
    {
        const char *description;
        std::unique_ptr<Command> (*create)();
    };
    static std::map<std::string, Entry> &registry();
};

template <typename Type>
struct CommandRegistration
{
    CommandRegistration(const char *name, const char *description)
    {
        Command::registry()[name] = {description,
                                     []() -> std::unique_ptr<Command> { return std::make_unique<Type>(); }};
    }
};

} // namespace Tusk
