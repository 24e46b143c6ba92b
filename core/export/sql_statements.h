#pragma once

#include "core/text/text_buffer.h"
#include "protocol/replication/plugins.h"

namespace Tusk {

enum class SqlDirection { Replay, Undo };

/// Writes the statement that repeats or reverses one change, whatever its transaction's fate.
class SqlStatements
{
public:
    SqlStatements(SqlDirection direction, PluginSetup plugin) : m_direction(direction), m_plugin(std::move(plugin)) {}

    /// It writes nothing for an update that changed nothing, and refuses where the server did not send enough.
    Status writeRow(const Event &event, TextBuffer &out);
    /// The name for an UPDATE, DELETE or TRUNCATE, which must not reach the tables that inherit from it.
    std::string target(const Relation &relation) const;

private:
    struct Table
    {
        quint64 serial = 0;
        std::string name;
        std::string target;
        std::vector<std::string> columns;
        std::vector<size_t> key;
        std::vector<size_t> writable;
    };
    using Row = std::vector<Cell>;

    void describe(const Relation &relation);
    void writeInsert(const Row &row, TextBuffer &out) const;
    void writeUpdate(const Event &event, const Row &from, const Row &to, TextBuffer &out) const;
    void writeWhere(const Relation &relation, const Row &row, TextBuffer &out) const;

    SqlDirection m_direction;
    PluginSetup m_plugin;
    Table m_table;
    Row m_old;
    Row m_new;
};

/// An error that says why the SQL cannot be written for this event.
Error sqlRefusal(SqlDirection direction, const Event &event, const QString &why);

} // namespace Tusk
