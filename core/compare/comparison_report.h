#pragma once

#include "core/compare/compare.h"

namespace Tusk {

QString comparisonText(const Comparison &comparison);
QByteArray comparisonJson(const Comparison &comparison);
/// A script for the subscriber, to be read before it is run. Empty if there is nothing to repair.
QString repairScript(const Comparison &comparison);

/// What differs in one row: "status: new → sent" for a changed one, and otherwise the whole row.
QString describeDifference(const RowComparison &rows, const RowDifference &difference);
QString describeSequence(const LaggingSequence &sequence);
/// "2 of 14 tables differ."
QString comparisonVerdict(const Comparison &comparison);

/// Values by column name, with NULL as null.
QJsonObject rowJson(const QStringList &columns, const SqlValues &values);

} // namespace Tusk
