#pragma once

#include "core/doctor/finding.h"
#include "ui/theme/theme.h"

#include <QListWidget>

namespace Tusk {

Tone toneOf(Doctor::Severity severity);

/// A diagnosis in brief: each finding, with symptoms set in under their cause, then the table's way and what was not
/// checked.
class FindingList : public QListWidget
{
public:
    /// What a row stands for, besides a finding's index.
    enum Entry { Verdict = -1, Chain = -2, Unchecked = -3 };

    FindingList();

    void showDiagnosis(const Doctor::Diagnosis &diagnosis);
    int entryAt(int row) const;
    void selectEntry(int entry);
};

} // namespace Tusk
