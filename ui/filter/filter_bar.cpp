#include "ui/filter/filter_bar.h"

#include "core/filter/filter_store.h"
#include "core/filter/filter_text.h"
#include "ui/events/small_controls.h"

#include <QMenu>
#include <QTimer>

namespace Tusk {

struct FilterBar::Learner
{
    CaptureReader reader;
    Vocabulary vocabulary;
};

FilterBar::FilterBar() : m_strip(new ToolStrip), m_edit(new FilterEdit), m_remark(plainLabel({}, "muted"))
{
    m_edit->setObjectName("filter");
    m_edit->setAccessibleName(tr("Filter"));
    setExample("table = orders and changed(status)");
    m_edit->setClearButtonEnabled(true);
    m_edit->addAction(themedIcon("filter", Tone::Muted), QLineEdit::LeadingPosition)->setText(tr("Filter"));
    m_remark->setObjectName("filterRemark");
    m_remark->setWordWrap(true);
    m_remark->setContentsMargins(Space::Medium, Space::Tiny, Space::Medium, Space::Tiny);
    m_strip->row()->setContentsMargins(Space::Medium, Space::Tiny, Space::Medium, Space::Tiny);
    m_strip->row()->addWidget(m_edit, 1);
    addMenuButton(m_strip, "filterMenu", "clock", tr("Earlier and saved filters"),
                  [this](QMenu *menu) { fillMenu(menu); });
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(m_strip);
    column->addWidget(m_remark);
    m_remark->hide();

    addAction(tr("Filter"), QKeySequence(tr("Ctrl+L")), this, [this] {
        m_edit->setFocus();
        m_edit->selectAll();
    });
    connect(m_edit, &FilterEdit::checked, this, &FilterBar::showRemark);
    connect(m_edit, &QLineEdit::returnPressed, this, &FilterBar::applyTyped);
    connect(m_edit, &FilterEdit::leftDownwards, this, &FilterBar::leftDownwards);
    connect(m_edit, &QLineEdit::textEdited, this, [this](const QString &text) {
        if (text.isEmpty() && !m_filter.isEmpty())
            applyTyped();
    });
    auto *tick = new QTimer(this);
    connect(tick, &QTimer::timeout, this, &FilterBar::learnNames);
    tick->start(500ms);
}

void FilterBar::setCapture(const CapturePtr &capture)
{
    // The last hold on a capture may delete gigabytes, which must not happen on this thread.
    m_worker.post([old = std::exchange(m_learner, capture ? std::make_shared<Learner>(Learner{CaptureReader(capture)})
                                                          : nullptr)] {});
    m_learntThrough = 0;
    m_edit->setVocabulary({});
    learnNames();
}

void FilterBar::setExample(const QString &filter)
{
    m_edit->setPlaceholderText(tr("Filter, such as  %1  or  'any text'").arg(filter));
}

void FilterBar::learnNames()
{
    const qint64 events = m_learner ? m_learner->reader.capture().eventCount() : 0;
    if (events == m_learntThrough || !isVisible() || std::exchange(m_isLearning, true))
        return;
    const auto learn = [learner = m_learner] {
        const bool isDone = learner->vocabulary.learn(learner->reader, QDeadlineTimer(50ms));
        return std::pair(learner->vocabulary, isDone);
    };
    whenDone(m_worker.run(learn), this,
             [this, events, learner = std::weak_ptr(m_learner)](const std::pair<Vocabulary, bool> &learnt) {
                 m_isLearning = false;
                 if (!m_learner || learner.lock() != m_learner)
                     return;
                 if (learnt.second)
                     m_learntThrough = events;
                 m_edit->setVocabulary(learnt.first);
                 Q_EMIT vocabularyChanged();
             });
}

void FilterBar::apply(const QString &text)
{
    m_edit->setText(text);
    applyTyped();
}

void FilterBar::narrow(const QString &condition)
{
    apply(bothFilters(m_filter.text(), condition));
}

void FilterBar::applyTyped()
{
    m_edit->check();
    const std::optional<Filter> &typed = m_edit->filter();
    if (!typed) {
        m_edit->setCursorPosition(int(m_edit->remark().value_or(FilterMistake()).position));
        return;
    }
    m_filter = *typed;
    m_edit->setModified(false);
    if (!m_filter.isEmpty())
        FilterStore::remember(m_filter.text().trimmed());
    showRemark();
    Q_EMIT applied();
}

void FilterBar::showRemark()
{
    const std::optional<FilterMistake> &remark = m_edit->remark();
    const bool isApplied = m_edit->text() == m_filter.text();
    if (const char *look = m_edit->filter() ? "" : "danger"; m_edit->property("look").toString() != look)
        setLook(m_edit, look);
    // The line stays while the text is being edited, so that the list does not jump with each key.
    m_remark->setText(remark ? remark->message : tr("Press Enter to apply it. Tab completes a name."));
    m_remark->setVisible(remark || !isApplied);
    m_edit->setAccessibleDescription(remark ? remark->message : QString());
}

void FilterBar::fillMenu(QMenu *menu)
{
    const QMap<QString, QString> saved = FilterStore::saved();
    menu->addAction(tr("&Save this filter…"), this, &FilterBar::askForName)
        ->setEnabled(m_edit->filter() && !m_edit->text().trimmed().isEmpty());
    QMenu *removal = menu->addMenu(tr("&Remove a saved filter"));
    removal->setEnabled(!saved.isEmpty());
    menu->addAction(tr("&Forget earlier filters"), this, &FilterStore::forgetHistory);
    menu->addSeparator();
    for (const auto &[name, text] : saved.asKeyValueRange()) {
        menu->addAction(themedIcon("save", Tone::Muted), menuText(name + ": " + text), this,
                        [this, text = text] { apply(text); });
        removal->addAction(menuText(name), this, [name = name] { FilterStore::save(name, {}); });
    }
    menu->addSeparator();
    for (const QString &text : FilterStore::history())
        menu->addAction(menuText(text), this, [this, text] { apply(text); });
}

void FilterBar::askForName()
{
    askForText(this, tr("Save the filter"), tr("&Name"), {}, [text = m_edit->text().trimmed()](const QString &name) {
        FilterStore::save(name.isEmpty() ? text : name, text);
    });
}

} // namespace Tusk
