#pragma once

#include "core/schema/inspect.h"

#include <QHash>

namespace Tusk {

/// One database's tables and publications. It is read without locking a table, so that it can be had while one is
/// stuck.
struct Schema
{
    struct Column
    {
        QString name;
        int number = 0;
        QString type; ///< With its modifier, and its schema unless that is pg_catalog.
        quint32 typeOid = 0;
        int typeModifier = -1;
        QString collation;
        bool isEnum = false;
        bool isNotNull = false;
        bool hasDefault = false; ///< Or is an identity or generated column.
        char generated = 0;      ///< As pg_attribute.attgenerated.

        bool hasBuiltInType() const;
    };

    /// A valid unique index on plain columns that covers every row.
    struct Key
    {
        QString name;
        QStringList columns;
        bool isPrimary = false;
        bool isChosenIdentity = false;
        bool isImmediate = true;
    };

    struct Table
    {
        quint32 oid = 0;
        quint32 schemaOid = 0;
        quint32 parent = 0; ///< Of a partition.
        QString schema;
        QString name;
        char identity = 'd'; ///< As pg_class.relreplident.
        bool isPartitioned = false;
        bool isLogged = true;
        QList<Column> columns;
        QList<Key> keys; ///< The primary key comes first.

        /// "public.parcel", for people.
        QString label() const { return schema + '.' + name; }
        /// Quoted for SQL. It also finds the same table on another server.
        QString sqlName() const;
        /// For FROM: with its partitions, but without tables that merely inherit from it.
        QString source() const { return (isPartitioned ? "" : "ONLY ") + sqlName(); }
        const Column *column(const QString &columnName) const;
        /// The index that is its replica identity.
        const Key *identityKey() const;
        /// Whether the key could be a replica identity.
        bool identifiesRows(const Key &key) const;
    };

    /// A table as one publication names it.
    struct Member
    {
        QStringList columns; ///< Empty for all.
        bool hasFilter = false;
        QString filter; ///< Empty if a lock hid it.
        QStringList filterColumns;
    };

    struct Publication
    {
        QString name;
        bool hasAllTables = false;
        bool inserts = false;
        bool updates = false;
        bool deletes = false;
        bool truncates = false;
        bool viaRoot = false;
        bool sendsGenerated = false;
        QHash<quint32, Member> members;
        QSet<quint32> schemas;
    };

    /// Without every column, only the tables that have a row filter or a column list get theirs.
    enum class Detail { Tables, EveryColumn };
    static Result<Schema> read(Connection &connection, Detail detail, const Context &context);

    const Table *table(quint32 oid) const;
    const Table *table(const QString &sqlName) const;
    /// Takes a name as in SQL, or spelt exactly; with no schema, it must be in public or be the only one of its name.
    Result<const Table *> find(const QString &typed) const;
    /// The table and its partitions at every level.
    QList<const Table *> treeOf(const Table &root) const;
    const Publication *publication(const QString &name) const;

    int version = 0; ///< The major version.
    QString encoding;
    QList<Table> tables;
    QList<Publication> publications;
    QHash<quint32, int> tableByOid;
    QHash<QString, int> tableBySqlName;
};

} // namespace Tusk
