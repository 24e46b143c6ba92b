#include "core/doctor/fault_tally.h"

#include <QSet>

namespace Tusk::Doctor {

FaultTally FaultTally::of(const Findings &findings)
{
    QSet<QString> faults; // By object, since the cheap rules may know the same fault by a vaguer id.
    QSet<std::pair<QString, QString>> symptoms;
    bool hasError = false;
    for (const Finding &finding : findings) {
        if (!finding.causedBy.isEmpty())
            symptoms.insert({finding.id, finding.object});
        if (finding.severity == Severity::Info || symptoms.contains({finding.id, finding.object}))
            continue;
        faults.insert(finding.object);
        hasError = hasError || finding.severity == Severity::Error;
    }
    return {faults.size(), hasError};
}

FixEffect effectOfFix(const Finding &fixed, const Findings &after)
{
    const auto isTheSame = [&fixed](const Finding &each) {
        return each.id == fixed.id && each.object == fixed.object && each.severity != Severity::Info;
    };
    const auto awaitsAWorker = [](const Finding &each) {
        return each.causedBy.isEmpty() && (each.id == "subscription-not-running" || each.id == "initial-copy-failing");
    };
    if (std::ranges::any_of(after, isTheSame))
        return FixEffect::Remains;
    return std::ranges::any_of(after, awaitsAWorker) ? FixEffect::Restarting : FixEffect::Cured;
}

} // namespace Tusk::Doctor
