#include "app/options/source_options.h"

#include "core/text/units.h"

namespace Tusk {

void SourceOptions::declare(Arguments &arguments)
{
    arguments.option("--publication", m_options.publications, tr("A publication to watch; repeatable"))
        .valueName("NAME");
    const auto copyOf =
        arguments.option("--copy-of", m_copyOf, tr("Show what this slot has pending, leaving it untouched"))
            .valueName("SLOT");
    const auto write =
        arguments.option("--write", capturePath, tr("Record to this capture file")).valueName("FILE.tusk");
    const auto maxSize =
        arguments
            .parsed("--max-size", captureLimit.bytes, parseBytes, tr("Stop when the capture file reaches this size"))
            .valueName("SIZE")
            .needs(write);
    arguments.flag("--keep-newest", captureLimit.keepsNewest, tr("At that size, drop the oldest events instead"))
        .needs(maxSize);
    const auto consume =
        arguments.option("--consume", m_consume, tr("Advance this slot; its own consumer will not get these changes"))
            .valueName("SLOT")
            .excludes(copyOf)
            .needs(write);
    arguments.flag("--create", m_options.createSlot, tr("Create the consumed slot if it is missing")).needs(consume);
    arguments.option("--plugin", m_options.plugin, tr("The output plugin")).valueName("NAME");
    arguments.option("--option", m_options.pluginOptions, tr("A plugin option, such as binary=true; repeatable"));
    arguments.option("--start-lsn", m_options.startLsn, tr("Skip transactions that commit before this"));
    arguments.option("--status-interval", m_options.statusInterval, tr("How often to report to an idle server (10s)"));
    arguments
        .parsed("--wal-budget", m_options.walBudget, parseBytes,
                tr("The most WAL that watching may keep on the server (1GB)"))
        .valueName("SIZE");
    arguments.flag("--until-caught-up", m_options.untilCaughtUp,
                   tr("End once all that was committed before now is out"));
    arguments.option("--end-lsn", m_options.endLsn, tr("End at this position"));
    arguments.option("--duration", m_options.duration, tr("End after this long"));
}

bool SourceOptions::isGiven() const
{
    return !m_options.publications.isEmpty() || !(m_copyOf + m_consume + m_options.plugin + capturePath).isEmpty();
}

WatchOptions SourceOptions::resolve() const
{
    WatchOptions options = m_options;
    options.mode = !m_consume.isEmpty() ? WatchMode::Consume : !m_copyOf.isEmpty() ? WatchMode::Copy : WatchMode::Live;
    options.slot = m_consume + m_copyOf;
    return options;
}

} // namespace Tusk
