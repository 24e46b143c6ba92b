#pragma once

#include "app/cli/change_options.h"
#include "app/cli/table_output.h"
#include "app/options/connection_options.h"

namespace Tusk {

/// A command that lists one kind of object on a server, and has a subcommand for each change to one.
class ObjectCommand : public Command
{
public:
    void declare(Arguments &arguments) final;
    Result<ExitStatus> run(const Context &context) final;

protected:
    using Action = std::function<Result<ExitStatus>(Connection &, const Context &)>;

    virtual void declareSubcommands(Arguments &arguments) = 0;
    Arguments addListing(Arguments &parent, const char *name, const QString &description, const Action &action);
    /// The subcommand's first argument is the object's name().
    Arguments addChange(Arguments &parent, const char *name, const QString &description, const Action &action);
    /// For a change whose planner needs only the options.
    Action applying(std::function<Planner()> planner);

    const QString &name() const { return m_name; }
    Result<ExitStatus> apply(Connection &connection, const Planner &planner, const Context &context) const;
    Result<ExitStatus> print(const QList<TableColumn> &columns, const QList<TextRow> &rows) const;
    bool isForPeople() const { return m_output.format() == TableFormat::Aligned; }

    // Cells, with NULL for what is unknown.
    static std::optional<QString> cell(const QString &text);
    static std::optional<QString> cell(std::optional<qint64> number);
    static std::optional<QString> cell(std::optional<double> number);
    static std::optional<QString> cell(std::optional<Lsn> lsn);
    static std::optional<QString> flagCell(std::optional<bool> flag);

private:
    ConnectionOptions m_connection;
    ChangeOptions m_change;
    TableOutput m_output;
    QString m_name;
    Action m_chosen;
};

} // namespace Tusk
