#include "ui/notifications/difference_tab.h"

#include "core/settings/preferences.h"
#include "core/text/escaping.h"
#include "core/text/units.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QHeaderView>
#include <QStandardItemModel>

namespace Tusk {

constexpr qsizetype MostChangesListed = 2000;

DifferenceTab::DifferenceTab() : m_changes(new QStandardItemModel(this)), m_caption(plainLabel({}, "muted"))
{
    m_changes->setHorizontalHeaderLabels({tr("Field"), tr("Before"), tr("After")});
    auto *table = new QTableView;
    table->setObjectName("differences");
    table->setModel(m_changes);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    styleTable(table, tr("Fields that differ from the previous message"));
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_caption->setObjectName("differenceCaption");
    m_caption->setContentsMargins(Space::Small, Space::Tiny, Space::Small, Space::Tiny);
    m_caption->setWordWrap(true);
    m_states = new StateStack(table);
    m_states->setObjectName("differenceStates");
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(m_states, 1);
    column->addWidget(m_caption);
}

void DifferenceTab::showMessage(const CapturePtr &capture, const EventDetail &detail, const QString &channel)
{
    std::exchange(m_request, m_worker.token().child()).cancel();
    m_changes->setRowCount(0);
    m_caption->clear();
    if (detail.kind != EventKind::Notify) {
        m_states->showEmpty("info", tr("A gap has nothing to compare"));
        return;
    }
    const auto compare = [capture, detail, channel, request = m_request] {
        const std::optional<PreviousMessage> previous =
            request.isCancelled() ? std::nullopt : findPreviousMessage(capture, detail.number, channel);
        return Comparison{previous, previous ? diffPayloads(previous->payload, detail.content) : QList<FieldChange>()};
    };
    whenDone(m_worker.run(compare), this, [this, request = m_request](const Comparison &comparison) {
        if (!request.isCancelled())
            showComparison(comparison);
    });
}

void DifferenceTab::showComparison(const Comparison &comparison)
{
    if (!comparison.previous) {
        m_states->showEmpty("info", tr("This is the first message on its channel"));
        return;
    }
    QStringList caption = {
        tr("Compared with the message of %1.")
            .arg(Preferences::current().display(comparison.previous->time).toString("HH:mm:ss.zzz"))};
    if (comparison.previous->isBeforeGap)
        caption.append(tr("A gap lies between them, so others may have been missed."));
    if (comparison.changes.size() > MostChangesListed)
        caption.append(tr("The first %1 differences are listed.").arg(formatCount(MostChangesListed)));
    m_caption->setText(caption.join(' '));

    const auto makeItem = [](const std::optional<QString> &text, const QString &absence) {
        TextBuffer shown;
        appendPrintable(shown, text.value_or(absence).left(8000).toStdString());
        auto *item = new QStandardItem(shown.toQString());
        QFont font = Theme::monospace();
        font.setItalic(!text);
        item->setFont(font);
        item->setToolTip(plainTooltip(item->text().left(1000)));
        return item;
    };
    for (const FieldChange &change : comparison.changes.mid(0, MostChangesListed)) {
        QStandardItem *name = makeItem(change.name, {});
        name->setIcon(!change.before  ? themedIcon("plus", Tone::Good)
                      : !change.after ? themedIcon("close", Tone::Danger)
                                      : themedIcon("edit", Tone::Accent));
        m_changes->appendRow({name, makeItem(change.before, tr("absent")), makeItem(change.after, tr("absent"))});
    }
    if (comparison.changes.isEmpty())
        m_states->showEmpty("ok", tr("No field differs from the previous message"));
    else
        m_states->showContent();
}

} // namespace Tusk
