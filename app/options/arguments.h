#pragma once

#include "protocol/base/lsn.h"

#include <QStringList>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace Tusk {

/// Declares a command's options in Qt's types. It also keeps CLI11, which is slow to compile, in one file.
/// Names are as CLI11 takes them: "-d,--dbname", or "NAME" for a positional. Targets must outlive parse().
class Arguments
{
public:
    class Option
    {
    public:
        explicit Option(CLI::Option *option) : m_option(option) {}
        Option &required();
        Option &choices(const QStringList &allowed);
        Option &valueName(const char *name);
        Option &excludes(const Option &other);
        Option &needs(const Option &other);

    private:
        CLI::Option *m_option;
    };

    Arguments(const char *program, const QString &description);

    /// A subcommand; `chosen` is called if the user picks it.
    Arguments command(const char *name, const QString &description, std::function<void()> chosen = {});
    void requireCommand();

    Option flag(const char *names, bool &target, const QString &help);
    Option option(const char *names, QString &target, const QString &help);
    /// Repeatable, one value each time; as a positional, all the rest.
    Option option(const char *names, QStringList &target, const QString &help);
    /// Repeatable KEY=VALUE.
    Option option(const char *names, QMap<QString, QString> &target, const QString &help);
    /// A whole number, not negative.
    Option option(const char *names, qint64 &target, const QString &help);
    Option option(const char *names, std::chrono::milliseconds &target, const QString &help);
    Option option(const char *names, Lsn &target, const QString &help);
    /// An error from `take` is reported as wrong usage.
    Option option(const char *names, std::function<Status(const QString &)> take, const QString &help);

    template <typename T>
    Option parsed(const char *names, T &target, Result<T> (*parse)(const QString &), const QString &help)
    {
        return option(
            names,
            [&target, parse](const QString &text) {
                return parse(text).transform([&](const T &value) { target = value; });
            },
            help);
    }

    /// The exit status if the program should end here: after help, or wrong usage.
    std::optional<int> parse(int argc, char **argv);

private:
    explicit Arguments(std::shared_ptr<CLI::App> app) : m_app(std::move(app)) {}
    CLI::Option *add(const char *names, std::function<Status(const QString &)> take, const QString &help);

    std::shared_ptr<CLI::App> m_app;
};

} // namespace Tusk
