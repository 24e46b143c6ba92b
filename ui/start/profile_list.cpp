#include "ui/start/profile_list.h"

#include "ui/start/profile_color.h"
#include "ui/theme/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace Tusk {
namespace {

constexpr int ProfileReadOnlyRole = Qt::UserRole;

class ProfileDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &) const override
    {
        return {0, 2 * option.fontMetrics.height() + Space::Large + Space::Tiny};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver)) {
            painter->setPen(option.state & QStyle::State_HasFocus ? QPen(Theme::color(Tone::Accent)) : QPen(Qt::NoPen));
            painter->setBrush(Theme::color(option.state & QStyle::State_Selected ? Tone::Selection : Tone::Raised));
            painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5), 6, 6);
        }
        QRect text = option.rect.adjusted(Space::Small, Space::Small + 1, -Space::Small, -Space::Small - 1);
        const int iconTop = text.center().y() - Space::Small;
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, text.left(), iconTop, Space::Large, Space::Large);
        text.setLeft(text.left() + Space::Huge);
        const QString mark = index.data(ProfileReadOnlyRole).toBool() ? ProfileList::tr("  read-only") : QString();
        const int markWidth = option.fontMetrics.horizontalAdvance(mark);
        painter->setPen(Theme::color(Tone::Muted));
        painter->drawText(text, Qt::AlignRight | Qt::AlignTop, mark);
        painter->drawText(text, Qt::AlignBottom,
                          option.fontMetrics.elidedText(index.data(Qt::AccessibleDescriptionRole).toString(),
                                                        Qt::ElideMiddle, text.width()));
        QFont bold = option.font;
        bold.setWeight(QFont::DemiBold);
        painter->setFont(bold);
        painter->setPen(Theme::color(Tone::Text));
        painter->drawText(
            text, Qt::AlignTop,
            QFontMetrics(bold).elidedText(index.data().toString(), Qt::ElideRight, text.width() - markWidth));
        painter->restore();
    }
};

} // namespace

ProfileList::ProfileList(QWidget *parent) : QListWidget(parent)
{
    setObjectName("profiles");
    setAccessibleName(tr("Saved connections"));
    setItemDelegate(new ProfileDelegate(this));
    setMouseTracking(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setProfiles({});
}

void ProfileList::setProfiles(const QList<ListedProfile> &profiles)
{
    if (count() > 0 && profiles == m_profiles) // New rows would end a double click that has begun.
        return;
    const QString currentId = current().id;
    m_profiles = profiles;
    const QSignalBlocker blocker(this);
    clear();
    auto *fresh = new QListWidgetItem(themedIcon("plus", Tone::Accent), tr("New connection"), this);
    fresh->setData(Qt::AccessibleDescriptionRole, profiles.isEmpty() ? tr("Those that you save appear here")
                                                                     : tr("Paste a string or fill in the form"));
    for (const auto &[profile, target] : profiles) {
        auto *item = new QListWidgetItem(profileDot(profile.color), profile.name, this);
        item->setData(ProfileReadOnlyRole, profile.readOnly);
        item->setData(Qt::AccessibleDescriptionRole, target);
    }
    setCurrentId(currentId);
}

void ProfileList::setCurrentId(const QString &id)
{
    const auto found = std::ranges::find(m_profiles, id, [](const ListedProfile &each) { return each.profile.id; });
    const QSignalBlocker blocker(this);
    setCurrentRow(found == m_profiles.end() ? 0 : int(found - m_profiles.begin()) + 1);
}

Profile ProfileList::current() const
{
    return m_profiles.value(currentRow() - 1).profile;
}

} // namespace Tusk
