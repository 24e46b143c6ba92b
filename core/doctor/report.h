#pragma once

#include "core/compare/row_comparison.h"
#include "core/doctor/finding.h"

namespace Tusk::Doctor {

QString reportText(const Diagnosis &diagnosis);
QByteArray reportJson(const Diagnosis &diagnosis);
/// One page that loads nothing and runs nothing, with passwords masked.
QByteArray reportHtml(const Diagnosis &diagnosis);

/// One finding, as reportText() has it.
QString findingText(const Finding &finding);
/// "error", "warning, unconfirmed", "warning, a symptom of no-replica-identity".
QString standingOf(const Finding &finding);

/// A line of a RowPair's table.
struct RowPairLine
{
    QString column;
    std::optional<SqlValue> incoming; ///< None if it is not known, or there is no such row.
    std::optional<SqlValue> existing;
    bool isCulprit = false;
};

RowPair pairOf(const RowComparison &rows, const RowDifference &difference);
QList<RowPairLine> linesOf(const RowPair &pair);
/// The value, "NULL" or "(not sent)".
QString cellText(const std::optional<SqlValue> &value);

} // namespace Tusk::Doctor
