#include "core/compare/row_hashing.h"

#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

/// Types whose values compare alike, and what a literal is cast to for any of them.
QString familyOf(const Schema::Column &column)
{
    static const QHash<quint32, QString> families = {
        {16, "bool"},          {17, "bytea"},     {20, "int8"},   {21, "int8"},   {23, "int8"},
        {25, "text"},          {1042, "bpchar"},  {1043, "text"}, {1082, "date"}, {1114, "timestamp"},
        {1184, "timestamptz"}, {1700, "numeric"}, {2950, "uuid"}};
    return families.value(column.typeOid);
}

QString sharedFamily(const Schema::Column &ours, const Schema::Column &theirs)
{
    return familyOf(ours) == familyOf(theirs) ? familyOf(ours) : QString();
}

/// Hashing stored values saves printing them, where the type's own hash tells all its values apart.
QString nativeTerms(const QString &name, const QString &family)
{
    if (family == "int8") // Its hash folds the two halves into one.
        return QString("%1::int8, %1::int8 >> 32").arg(name);
    if (family == "numeric") // Its hash ignores the sign, and takes NaN for NULL.
        return QString("%1, %1 > 0, %1 = 'NaN'").arg(name);
    if (family.isEmpty() || family == "text" || family == "bpchar")
        return name + "::text COLLATE \"C\"";
    return name;
}

QString portableTerm(const QString &name, const QString &family, bool isSameType)
{
    if (family == "numeric" && !isSameType) // 1.50 is 1.5.
        return QString(R"(regexp_replace(%1::text, '[.]0*$|([.][0-9]*[1-9])0+$', %2))").arg(name, quoteLiteral("\\1"));
    return name + "::text";
}

const Schema::Key *chooseKey(const Schema::Table &table, const QStringList &columns)
{
    const auto isUsable = [&](const Schema::Key &key) {
        return std::ranges::all_of(
            key.columns, [&](const QString &name) { return columns.contains(name) && table.column(name)->isNotNull; });
    };
    const auto found = std::ranges::find_if(table.keys, isUsable);
    return found == table.keys.end() ? nullptr : &*found;
}

} // namespace

RowHashing::RowHashing(const Schema &publisher, const SentTable &sent, const Schema &subscriber,
                       const Schema::Table &target)
{
    const Schema::Table &source = *sent.table;
    std::ranges::copy_if(sent.columns, std::back_inserter(columns),
                         [&](const QString &name) { return target.column(name) != nullptr; });

    constexpr int MostNativeColumns = 500; // A row holds at most 1,664 terms.
    const bool isNative = std::min(publisher.version, subscriber.version) >= 14 &&
                          publisher.encoding == subscriber.encoding && columns.size() <= MostNativeColumns;
    const auto hashOf = [&](const QStringList &names) {
        QStringList terms;
        for (const QString &name : names) {
            const Schema::Column &ours = *source.column(name);
            const Schema::Column &theirs = *target.column(name);
            const QString family = sharedFamily(ours, theirs);
            terms.append(isNative ? nativeTerms(quoteIdentifier(name), family)
                                  : portableTerm(quoteIdentifier(name), family, ours.type == theirs.type));
        }
        // A record's hash is linear in its fields, so that a sum would miss values swapped between rows: hash it again.
        return QString(isNative ? "hashint4extended(1, hash_record_extended(ROW(%1), 0))"
                                : "('x' || left(md5(convert_to(ROW(%1)::text, 'UTF8')), 16))::bit(64)::int8")
            .arg(terms.join(", "));
    };
    rowHash = hashOf(columns);

    const Schema::Key *key = chooseKey(source, columns);
    if (!key) {
        keyHash = rowHash;
        keyTerms = {rowHash};
        m_keyCasts = {"int8"};
        return;
    }
    keyColumns = key->columns;
    keyHash = hashOf(keyColumns);
    hasRanges = std::ranges::find(target.keys, keyColumns, &Schema::Key::columns) != target.keys.end();
    for (const QString &name : keyColumns) {
        const Schema::Column &ours = *source.column(name);
        const Schema::Column &theirs = *target.column(name);
        const QString family = sharedFamily(ours, theirs);
        const QString cast = family.isEmpty() && ours.type == theirs.type ? ours.type : family;
        keyTerms.append(quoteIdentifier(name) + (cast.isEmpty() ? "::text" : ""));
        m_keyCasts.append(cast.isEmpty() ? "text" : cast);
        hasRanges = hasRanges && !family.isEmpty() && ours.collation == theirs.collation && theirs.isNotNull;
    }
}

QString RowHashing::keyRow(const SqlValues &key) const
{
    QStringList literals;
    for (int index = 0; index < key.size(); ++index)
        literals.append(literalOf(key[index]) + "::" + m_keyCasts[index]);
    return '(' + literals.join(", ") + ')';
}

QString RowHashing::keyBound(const QString &comparison, const SqlValues &key) const
{
    return QString("(%1) %2 %3").arg(keyTerms.join(", "), comparison, keyRow(key));
}

QString RowHashing::keyIsAmong(const QList<SqlValues> &keys) const
{
    QStringList whole;
    QStringList alternatives;
    for (const SqlValues &key : keys) {
        if (key.contains(std::nullopt)) // Only where the subscriber lacks NOT NULL.
            alternatives.append(keyBound("IS NOT DISTINCT FROM", key));
        else
            whole.append(keyRow(key));
    }
    if (!whole.isEmpty())
        alternatives.append(QString("(%1) IN (VALUES %2)").arg(keyTerms.join(", "), whole.join(", ")));
    return '(' + alternatives.join(" OR ") + ')';
}

} // namespace Tusk
