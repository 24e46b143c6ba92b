#include "ui/doctor/finding_list.h"

#include "core/text/units.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QClipboard>
#include <QPainter>
#include <QStyledItemDelegate>

namespace Tusk {
namespace {

enum FindingRole { EntryRole = Qt::UserRole, DetailRole, IconRole, ToneRole, SymptomRole };

/// A title, and under it up to two lines.
class FindingDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &) const override
    {
        return {0, 3 * option.fontMetrics.height() + 2 * Space::Small + Space::Tiny};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        constexpr int IconSize = 18;
        const int line = option.fontMetrics.height();
        painter->save();
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, Theme::color(Tone::Selection));
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), Theme::color(Tone::Border));
        QRect area = option.rect.adjusted(Space::Medium + (index.data(SymptomRole).toBool() ? Space::Huge : 0),
                                          Space::Small, -Space::Medium, -Space::Small);
        themedIcon(index.data(IconRole).toString(), Tone(index.data(ToneRole).toInt()))
            .paint(painter, area.left(), area.top(), IconSize, IconSize);
        area.setLeft(area.left() + IconSize + Space::Small);

        QFont bold = option.font;
        bold.setWeight(QFont::DemiBold);
        painter->setFont(bold);
        painter->setPen(Theme::color(Tone::Text));
        painter->drawText(area, Qt::TextSingleLine,
                          QFontMetrics(bold).elidedText(index.data().toString(), Qt::ElideRight, area.width()));

        const QString detail = index.data(DetailRole).toString().simplified();
        const QString fitting = option.fontMetrics.elidedText(detail, Qt::ElideRight, area.width());
        const qsizetype firstEnd = fitting == detail ? detail.size() : std::max<qsizetype>(fitting.lastIndexOf(' '), 0);
        painter->setFont(option.font);
        painter->setPen(Theme::color(Tone::Muted));
        painter->drawText(area.adjusted(0, line + Space::Tiny / 2, 0, 0), Qt::TextSingleLine, detail.left(firstEnd));
        painter->drawText(area.adjusted(0, 2 * line + Space::Tiny / 2, 0, 0), Qt::TextSingleLine,
                          option.fontMetrics.elidedText(detail.mid(firstEnd).trimmed(), Qt::ElideRight, area.width()));
        painter->restore();
    }
};

} // namespace

Tone toneOf(Doctor::Severity severity)
{
    return severity == Doctor::Severity::Error     ? Tone::Danger
           : severity == Doctor::Severity::Warning ? Tone::Warning
                                                   : Tone::Accent;
}

FindingList::FindingList()
{
    setObjectName("findings");
    setAccessibleName(tr("Findings"));
    setItemDelegate(new FindingDelegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(240);
    offerActionsAsMenu(this);
    setCopyHandler(this, [this] {
        if (const QListWidgetItem *entry = currentItem())
            QApplication::clipboard()->setText(entry->text() + '\n' + entry->data(DetailRole).toString());
    });
}

void FindingList::showDiagnosis(const Doctor::Diagnosis &diagnosis)
{
    const auto add = [this](int entry, const QString &title, const QString &detail, const QString &icon, Tone tone) {
        auto *item = new QListWidgetItem(title);
        item->setData(EntryRole, entry);
        item->setData(DetailRole, detail);
        item->setData(IconRole, icon);
        item->setData(ToneRole, int(tone));
        item->setData(Qt::AccessibleDescriptionRole, detail);
        addItem(item);
        return item;
    };
    clear();
    if (!diagnosis.hasProblems())
        add(Verdict, tr("No fault found"), tr("Nothing that could be checked is wrong."), "ok", Tone::Good);
    for (int index = 0; index < diagnosis.findings.size(); ++index) {
        const Doctor::Finding &finding = diagnosis.findings[index];
        add(index, finding.object, finding.summary, Doctor::severityName(finding.severity), toneOf(finding.severity))
            ->setData(SymptomRole, !finding.causedBy.isEmpty());
    }
    if (!diagnosis.chain.isEmpty()) {
        const auto broken =
            std::ranges::find(diagnosis.chain, Doctor::ChainLink::State::Broken, &Doctor::ChainLink::state);
        const bool isBroken = broken != diagnosis.chain.end();
        add(Chain, tr("The way of %1").arg(diagnosis.table),
            isBroken ? tr("It breaks at: %1").arg(broken->name) : tr("No link that could be checked is broken."),
            "follow", isBroken ? Tone::Danger : Tone::Muted);
    }
    if (!diagnosis.notChecked.isEmpty())
        add(Unchecked, tr("Not checked (%1)").arg(formatCount(diagnosis.notChecked.size())),
            diagnosis.notChecked.first().reason, "ring", Tone::Muted);
}

int FindingList::entryAt(int row) const
{
    return item(row)->data(EntryRole).toInt();
}

void FindingList::selectEntry(int entry)
{
    int row = count() - 1;
    while (row > 0 && entryAt(row) != entry)
        --row;
    setCurrentRow(row);
}

} // namespace Tusk
