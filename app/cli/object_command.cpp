#include "app/cli/object_command.h"

namespace Tusk {

void ObjectCommand::declare(Arguments &arguments)
{
    m_connection.declare(arguments);
    arguments.requireCommand();
    declareSubcommands(arguments);
}

Result<ExitStatus> ObjectCommand::run(const Context &context)
{
    TUSK_TRY(config, m_connection.resolve());
    TUSK_TRY(connection, Connection::open(config, context));
    return m_chosen(*connection, context);
}

Arguments ObjectCommand::addListing(Arguments &parent, const char *name, const QString &description,
                                    const Action &action)
{
    Arguments own = parent.command(name, description, [this, action] { m_chosen = action; });
    m_output.declare(own);
    m_connection.declare(own);
    return own;
}

Arguments ObjectCommand::addChange(Arguments &parent, const char *name, const QString &description,
                                   const Action &action)
{
    Arguments own = parent.command(name, description, [this, action] { m_chosen = action; });
    own.option("NAME", m_name, tr("Its name, exactly as it is listed")).required();
    m_change.declare(own);
    m_connection.declare(own);
    return own;
}

ObjectCommand::Action ObjectCommand::applying(std::function<Planner()> planner)
{
    return [this, planner = std::move(planner)](Connection &connection, const Context &context) {
        return apply(connection, planner(), context);
    };
}

Result<ExitStatus> ObjectCommand::apply(Connection &connection, const Planner &planner, const Context &context) const
{
    return m_change.run(connection, planner, context);
}

Result<ExitStatus> ObjectCommand::print(const QList<TableColumn> &columns, const QList<TextRow> &rows) const
{
    TUSK_CHECK(m_output.print(columns, rows));
    return ExitStatus::Done;
}

std::optional<QString> ObjectCommand::cell(const QString &text)
{
    return text.isEmpty() ? std::nullopt : std::optional(text);
}

std::optional<QString> ObjectCommand::cell(std::optional<qint64> number)
{
    return cell(number ? QString::number(*number) : QString());
}

std::optional<QString> ObjectCommand::cell(std::optional<double> number)
{
    return cell(number ? QString::number(*number, 'f', 3) : QString());
}

std::optional<QString> ObjectCommand::cell(std::optional<Lsn> lsn)
{
    return cell(lsn ? lsn->toString() : QString());
}

std::optional<QString> ObjectCommand::flagCell(std::optional<bool> flag)
{
    return cell(flag ? QString(*flag ? "true" : "false") : QString());
}

} // namespace Tusk
