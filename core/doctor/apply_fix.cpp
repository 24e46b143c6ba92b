#include "core/doctor/apply_fix.h"

namespace Tusk::Doctor {
namespace {

ChangePlan planOf(const Step &step)
{
    // These wait for other transactions to end, but hold up nobody meanwhile.
    const bool waitsHarmlessly =
        step.sql.startsWith("SELECT pg_") || step.sql.startsWith("CREATE UNIQUE INDEX CONCURRENTLY");
    return {.statements = {step.sql.chopped(1)},
            .mode = waitsHarmlessly ? ChangePlan::Mode::Plain : ChangePlan::Mode::OneByOne};
}

Result<ConnectionConfig> targetOf(const Step &step, const FixTargets &targets)
{
    if (step.side == Side::Subscriber && !targets.subscriber)
        return fail(Error::Kind::Input, tr("This fix needs a connection to the subscriber."));
    const ConnectionConfig &config = step.side == Side::Publisher ? targets.publisher : *targets.subscriber;
    TUSK_CHECK(checkWritable(config));
    return step.database.isEmpty() ? config : config.withDatabase(step.database);
}

} // namespace

Status checkCanApply(const Fix &fix, const FixTargets &targets)
{
    for (const Step &step : fix.steps)
        TUSK_CHECK(targetOf(step, targets));
    return {};
}

ChangePlan previewOf(const Fix &fix, const QString &name)
{
    ChangePlan plan{.title = fix.title,
                    .mode = ChangePlan::Mode::Plain,
                    .loss = fix.loses.isEmpty() ? QString() : tr("Loses: %1").arg(fix.loses),
                    .name = name};
    QString place;
    for (const Step &step : fix.steps) {
        const bool moves = std::exchange(place, step.place()) != step.place();
        plan.statements.append((moves ? "-- " + place + '\n' : QString()) + step.sql.chopped(1));
    }
    if (!fix.note.isEmpty())
        plan.notes.append(fix.note);
    if (std::ranges::any_of(fix.steps, [](const Step &step) { return planOf(step).mode != ChangePlan::Mode::Plain; }))
        plan.notes.append(tr("A statement that needs a lock runs under a short lock_timeout."));
    return plan;
}

Status applyFix(const Fix &fix, const FixTargets &targets, const Context &context)
{
    TUSK_CHECK(checkCanApply(fix, targets));
    std::map<QString, ConnectionPtr> connections;
    for (const Step &step : fix.steps) { // All of them first, so that a fix is not begun that cannot be ended.
        if (connections.contains(step.place()))
            continue;
        TUSK_TRY(opened, Connection::open(*targetOf(step, targets), context));
        connections[step.place()] = std::move(opened);
    }
    for (int index = 0; index < fix.steps.size(); ++index) {
        const Step &step = fix.steps[index];
        Status done = applyChange(*connections[step.place()], planOf(step), context);
        if (done)
            continue;
        if (index > 0) {
            done.error().hint += ' ' + tr("The steps before this one have been made. These are left:");
            done.error().fix = Fix{.steps = fix.steps.mid(index)}.script();
        }
        return done;
    }
    return {};
}

} // namespace Tusk::Doctor
