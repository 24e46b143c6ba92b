#pragma once

#include "core/schema/publishing.h"

namespace Tusk {

/// The SQL with which two servers hash and find the rows of one table alike.
struct RowHashing
{
    RowHashing(const Schema &publisher, const SentTable &sent, const Schema &subscriber, const Schema::Table &target);

    /// `("a", "b") >= ('1', '2')`, which an index can serve if hasRanges.
    QString keyBound(const QString &comparison, const SqlValues &key) const;
    /// The rows that have one of these keys.
    QString keyIsAmong(const QList<SqlValues> &keys) const;

    QStringList columns;    ///< Those that are sent and that both sides have.
    QStringList keyColumns; ///< Empty if nothing identifies a row; then its hash stands in for a key.
    bool hasRanges = false; ///< Both sides order the key alike, and have an index on it.
    QString rowHash;        ///< A bigint.
    QString keyHash;
    QStringList keyTerms; ///< Expressions that together identify a row.

private:
    QString keyRow(const SqlValues &key) const;

    QStringList m_keyCasts;
};

} // namespace Tusk
