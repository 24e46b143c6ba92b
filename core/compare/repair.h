#pragma once

#include "core/compare/row_comparison.h"

namespace Tusk {

/// Statements for the subscriber that mend the confirmed differences: deletes, then updates, then inserts.
QStringList rowRepairs(const SentTable &sent, const Schema::Table &target, const RowComparison &rows);
/// In one transaction that fires no triggers, and so no cascading deletes, as the apply worker writes.
QStringList asApplyWorker(const QStringList &statements);

} // namespace Tusk
