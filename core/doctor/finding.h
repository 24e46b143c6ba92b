#pragma once

#include "core/schema/inspect.h"
#include "protocol/base/timestamp.h"

namespace Tusk::Doctor {

enum class Severity { Error, Warning, Info };
enum class Side { Publisher, Subscriber };

/// "error"; not translated.
QString severityName(Severity severity);
QString sideName(Side side);

struct Step
{
    Side side = Side::Publisher;
    QString sql;      ///< With its semicolon. It must run outside any transaction.
    QString database; ///< Only if it is not the one that was examined.

    /// "on the subscriber".
    QString place() const;
    /// The SQL, with a comment that says where to run it.
    QString annotated() const;
};

struct Fix
{
    QString title;     ///< An order: "Delete the row that is in the way".
    QList<Step> steps; ///< None if no SQL helps.
    QString loses;     ///< What cannot be undone; empty for nothing.
    QString note;
    QStringList discarded; ///< The changes that it throws away, as SQL.

    /// Every step, annotated.
    QString script() const;
};

/// A row that is on its way, beside the subscriber's row that it collides with.
struct RowPair
{
    QStringList columns;
    SqlValues incoming;   ///< Empty if only the subscriber has the row.
    QStringList unsent;   ///< Columns whose incoming value is not known.
    SqlValues existing;   ///< Empty if there is none.
    QStringList culprits; ///< The columns at fault.
};

struct Finding
{
    QString id;
    Severity severity = Severity::Error;
    QString object;
    QString summary; ///< The cause, in one sentence.
    QStringList evidence;
    QList<Fix> fixes;        ///< Alternatives, the gentlest that cures first.
    bool isConfirmed = true; ///< False for the likeliest cause, where the servers give no proof.

    QString slot;
    QString table;            ///< As Schema::Table::sqlName().
    Lsn lsn;                  ///< Of the pending change that it is about.
    QStringList publications; ///< Through which that change is seen.
    int pendingIndex = -1;
    std::optional<RowPair> rows;

    // A finding that `suffers` from what another one `blocks` is that one's symptom.
    QStringList blocks;
    QString suffers;
    QString causedBy; ///< The id of the cause, once arranged.
};

using Findings = QList<Finding>;

struct NotChecked
{
    QString id;
    QString reason;
};

/// One step on a table's way to the subscriber.
struct ChainLink
{
    enum class State { Holds, Limits, Broken, Unknown };

    QString stateName() const;

    State state = State::Holds;
    QString detail;
    QString name;
};

struct Diagnosis
{
    qsizetype count(Severity severity) const;
    bool hasProblems() const { return count(Severity::Error) + count(Severity::Warning) > 0; }
    /// "1 error, 2 warnings. 3 checks could not be made."
    QString verdict() const;

    QString publisher;
    QString subscriber;
    Timestamp time;
    Findings findings; ///< The worst first, and each cause before its symptoms.
    QList<NotChecked> notChecked;
    QString table;
    QList<ChainLink> chain; ///< Of that table.
};

/// "a, b, c and 12 more".
QString nameList(const QStringList &names);

/// The ids of findings, causes upstream before those downstream. One that is not listed comes last.
const QStringList &findingIds();
/// Sorts findings, and puts each symptom after its cause, without the fixes that would treat only the symptom.
Findings arrange(Findings findings);

} // namespace Tusk::Doctor
