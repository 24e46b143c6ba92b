#include "app/options/arguments.h"

#include "core/text/units.h"

#include <CLI/CLI.hpp>

namespace Tusk {

Arguments::Option &Arguments::Option::required()
{
    m_option->required();
    return *this;
}

Arguments::Option &Arguments::Option::choices(const QStringList &allowed)
{
    std::vector<std::string> names;
    for (const QString &name : allowed)
        names.push_back(name.toStdString());
    m_option->transform(CLI::IsMember(names, CLI::ignore_case));
    return *this;
}

Arguments::Option &Arguments::Option::valueName(const char *name)
{
    m_option->type_name(name);
    return *this;
}

Arguments::Option &Arguments::Option::excludes(const Option &other)
{
    m_option->excludes(other.m_option);
    return *this;
}

Arguments::Option &Arguments::Option::needs(const Option &other)
{
    m_option->needs(other.m_option);
    return *this;
}

Arguments::Arguments(const char *program, const QString &description)
    : m_app(std::make_shared<CLI::App>(description.toStdString(), program))
{
    m_app->set_help_flag("--help", tr("Show this help").toStdString()); // -h is the host, as in psql.
    m_app->set_version_flag("--version", std::string(program) + " " TUSK_VERSION);
}

Arguments Arguments::command(const char *name, const QString &description, std::function<void()> chosen)
{
    CLI::App *command = m_app->add_subcommand(name, description.toStdString());
    if (chosen)
        command->callback(std::move(chosen));
    return Arguments({m_app, command});
}

void Arguments::requireCommand()
{
    m_app->require_subcommand(1);
}

Arguments::Option Arguments::flag(const char *names, bool &target, const QString &help)
{
    return Option(m_app->add_flag(names, target, help.toStdString()));
}

CLI::Option *Arguments::add(const char *names, std::function<Status(const QString &)> take, const QString &help)
{
    const auto takeAll = [names, take = std::move(take)](const CLI::results_t &values) {
        for (const std::string &value : values) {
            if (const Status taken = take(QString::fromStdString(value)); !taken)
                throw CLI::ValidationError(names, taken.error().toString().toStdString());
        }
        return true;
    };
    return m_app->add_option(names, takeAll, help.toStdString())->type_name("TEXT");
}

Arguments::Option Arguments::option(const char *names, std::function<Status(const QString &)> take, const QString &help)
{
    return Option(add(names, std::move(take), help));
}

Arguments::Option Arguments::option(const char *names, QString &target, const QString &help)
{
    return option(
        names,
        [&target](const QString &text) {
            target = text;
            return Status();
        },
        help);
}

Arguments::Option Arguments::option(const char *names, QStringList &target, const QString &help)
{
    CLI::Option *option = add(
        names,
        [&target](const QString &text) {
            target.append(text);
            return Status();
        },
        help);
    if (option->get_positional())
        option->expected(1, -1)->allow_extra_args();
    return Option(option->take_all());
}

Arguments::Option Arguments::option(const char *names, QMap<QString, QString> &target, const QString &help)
{
    const auto take = [&target](const QString &text) -> Status {
        if (text.indexOf('=') < 1)
            return fail(Error::Kind::Input, tr("Write it as KEY=VALUE."));
        target.insert(text.section('=', 0, 0), text.section('=', 1));
        return {};
    };
    return Option(add(names, take, help)->take_all()).valueName("KEY=VALUE");
}

Arguments::Option Arguments::option(const char *names, qint64 &target, const QString &help)
{
    const auto take = [&target](const QString &text) -> Status {
        bool isNumber = false;
        target = text.toLongLong(&isNumber);
        if (!isNumber || target < 0)
            return fail(Error::Kind::Input, tr("\"%1\" is not a whole number of 0 or more.").arg(text));
        return {};
    };
    return option(names, take, help).valueName("N");
}

Arguments::Option Arguments::option(const char *names, std::chrono::milliseconds &target, const QString &help)
{
    return parsed(names, target, parseDuration, help).valueName("DURATION");
}

Arguments::Option Arguments::option(const char *names, Lsn &target, const QString &help)
{
    return parsed<Lsn>(names, target, [](const QString &text) { return Lsn::parse(text); }, help).valueName("LSN");
}

std::optional<int> Arguments::parse(int argc, char **argv)
{
    try {
        m_app->parse(argc, argv);
        return std::nullopt;
    } catch (const CLI::ParseError &error) {
        return m_app->exit(error) == 0 ? 0 : 2;
    }
}

} // namespace Tusk
