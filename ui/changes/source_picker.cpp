#include "ui/changes/source_picker.h"

#include "core/text/units.h"
#include "ui/theme/theme.h"

#include <QAbstractItemView>
#include <QStandardItemModel>

namespace Tusk {

SourcePicker::SourcePicker(ServerLink &server) : m_server(server)
{
    setObjectName("source");
    setAccessibleName(tr("Source to watch"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(22);
    setMaxVisibleItems(20);
    connect(this, &QComboBox::activated, this, [this] { m_chosen = request(); });
    connect(&server, &ServerLink::stateChanged, this, &SourcePicker::reload);
    rebuild();
    reload();
}

void SourcePicker::setRequest(const WatchRequest &request)
{
    m_chosen = request;
    rebuild();
}

void SourcePicker::showPopup()
{
    reload();
    QComboBox::showPopup();
}

void SourcePicker::reload()
{
    whenDone(m_server.session().run(&SourceChoices::read), this, [this](const Result<SourceChoices> &choices) {
        m_choices = choices.value_or(SourceChoices()); // Starting a watch says what is wrong.
        rebuild();
        if (view()->isVisible())
            QComboBox::showPopup(); // Fits the open list to its new entries, and marks the current one.
    });
}

void SourcePicker::addRequest(const WatchRequest &request, const QString &detail)
{
    const QString title = sourceTitle(request.options);
    const bool isChosen = m_chosen && sourceTitle(m_chosen->options) == title;
    addItem(themedIcon(request.options.mode == WatchMode::Live ? "publications" : "slots", Tone::Muted),
            detail.isEmpty() || isChosen ? title : QString("%1 (%2)").arg(title, detail), int(m_requests.size()));
    m_requests.append(isChosen ? *m_chosen : request);
    if (isChosen)
        setCurrentIndex(count() - 1);
}

void SourcePicker::rebuild()
{
    clear();
    m_requests.clear();
    addRequest({});
    if (m_choices.publications.size() > 1)
        addRequest({{.publications = m_choices.publications}});
    for (const QString &name : m_choices.publications)
        addRequest({{.publications = {name}}});

    const bool canCopy = m_choices.serverVersion >= 120000;
    if (!m_choices.logicalSlots.isEmpty())
        insertSeparator(count());
    for (const SourceChoices::Slot &slot : m_choices.logicalSlots) {
        const QString pending = slot.isLost ? tr("lost")
                                : slot.pendingBytes
                                    ? tr("%1 behind").arg(formatBytes(double(std::max<qint64>(*slot.pendingBytes, 0))))
                                    : QString();
        addRequest({{.mode = WatchMode::Copy, .slot = slot.name}}, canCopy ? pending : tr("needs PostgreSQL 12"));
        static_cast<QStandardItemModel *>(model())->item(count() - 1)->setEnabled(canCopy);
    }
    if (m_chosen && sourceTitle(request().options) != sourceTitle(m_chosen->options))
        addRequest(*m_chosen);
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + Space::Huge);
}

} // namespace Tusk
