#include "ui/doctor/finding_detail.h"

#include "core/doctor/report.h"
#include "ui/compare/text_table.h"
#include "ui/widgets/basics.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QPainter>
#include <QPushButton>
#include <QTextEdit>

namespace Tusk {
namespace {

QLabel *paragraph(const QString &text, const char *look = nullptr)
{
    QLabel *label = plainLabel(text, look);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1); // A long name must not widen the page.
    return label;
}

/// Unlike a label's pixmap, it follows the theme.
class PointIcon : public QWidget
{
public:
    PointIcon(const QString &name, Tone tone) : m_icon(themedIcon(name, tone))
    {
        setFixedSize(16, fontMetrics().height());
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        m_icon.paint(&painter, rect());
    }

private:
    QIcon m_icon;
};

/// As tall as its text, up to a limit.
class SqlBox : public QTextEdit
{
public:
    explicit SqlBox(const QString &sql)
    {
        setObjectName("fixSql");
        setAccessibleName(Tusk::tr("SQL of the fix"));
        setReadOnly(true);
        setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
        setFont(Theme::monospace());
        document()->setDocumentMargin(0);
        setPlainText(sql.left(100'000));
        // Unlike QPlainTextEdit's, this layout knows the height of wrapped lines that are out of sight.
        connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this, &SqlBox::fitText,
                Qt::QueuedConnection);
        setFixedHeight(heightFor(document()->blockCount() * fontMetrics().lineSpacing()));
    }

private:
    int heightFor(int textHeight) const
    {
        constexpr int MostLines = 14;
        return std::min(textHeight, MostLines * fontMetrics().lineSpacing()) + Space::Small;
    }

    void fitText() { setFixedHeight(heightFor(qCeil(document()->size().height()))); }
};

QHBoxLayout *pointRow(const QString &icon, Tone tone, const QString &heading, const QString &text)
{
    auto *words = new QVBoxLayout;
    words->setSpacing(0);
    if (!heading.isEmpty())
        words->addWidget(paragraph(heading, "heading"));
    words->addWidget(paragraph(text));
    auto *row = new QHBoxLayout;
    row->addWidget(new PointIcon(icon, tone), 0, Qt::AlignTop);
    row->addLayout(words, 1);
    return row;
}

QPushButton *addPushButton(QHBoxLayout *row, const QString &text, const std::function<void()> &clicked)
{
    auto *button = new QPushButton(text);
    QObject::connect(button, &QPushButton::clicked, button, clicked);
    row->addWidget(button);
    return button;
}

} // namespace

FindingDetail::FindingDetail()
{
    setObjectName("findingDetail");
    setAccessibleName(tr("The finding in full"));
    setWidgetResizable(true);
}

void FindingDetail::startPage(const QString &overline, const QString &title)
{
    if (QWidget *old = takeWidget()) // One of its buttons may be what brought us here.
        old->deleteLater();
    auto *page = new QWidget;
    auto *outer = new QVBoxLayout(page);
    outer->setContentsMargins(Space::Huge, Space::Large, Space::Huge, Space::Large);
    m_column = new QVBoxLayout;
    m_column->setSpacing(Space::Small);
    outer->addLayout(m_column);
    outer->addStretch(1);
    m_column->addWidget(paragraph(overline, "muted"));
    m_column->addWidget(paragraph(title, "title"));
    m_column->addSpacing(Space::Tiny);
    setWidget(page);
}

void FindingDetail::addPoint(const QString &icon, Tone tone, const QString &heading, const QString &text)
{
    m_column->addLayout(pointRow(icon, tone, heading, text));
}

void FindingDetail::showFinding(const Doctor::Finding &finding)
{
    startPage(finding.id + "  ·  " + Doctor::standingOf(finding), finding.summary);
    for (const QString &evidence : finding.evidence)
        addPoint("dot", Tone::Muted, {}, evidence);
    addRows(finding);

    auto *links = new QHBoxLayout;
    if (finding.lsn)
        addPushButton(links, tr("Show in Changes"), [this, finding] {
            Q_EMIT navigationRequested(
                {"changes",
                 {{"copyOf", finding.slot}, {"publications", finding.publications}, {"lsn", finding.lsn.toString()}}});
        });
    addPushButton(links, tr("Copy finding"),
                  [finding] { QApplication::clipboard()->setText(Doctor::findingText(finding)); });
    links->addStretch();
    m_column->addLayout(links);
    m_column->addSpacing(Space::Small);
    if (!finding.causedBy.isEmpty())
        m_column->addWidget(paragraph(tr("This ends once its cause, above it in the list, is mended."), "muted"));
    for (int index = 0; index < finding.fixes.size(); ++index)
        m_column->addWidget(makeFixCard(finding.fixes[index], index));
}

void FindingDetail::addRows(const Doctor::Finding &finding)
{
    constexpr int MostLines = 10;
    if (!finding.rows)
        return;
    auto *table = new TextTable("rowPair", tr("The rows"));
    auto *card = new QFrame;
    setLook(card, "card");
    flushColumn(card)->addWidget(table);
    card->layout()->setContentsMargins(Space::Tiny, Space::Tiny, Space::Tiny, Space::Tiny);
    m_column->addWidget(card);
    table->showRows(*finding.rows);
    table->setFixedHeight(table->horizontalHeader()->sizeHint().height() +
                          std::min<int>(finding.rows->columns.size(), MostLines) * Theme::rowHeight() + 2);
}

QWidget *FindingDetail::makeFixCard(const Doctor::Fix &fix, int index)
{
    auto *card = new QFrame;
    setLook(card, "card");
    auto *column = new QVBoxLayout(card);
    column->setContentsMargins(Space::Large, Space::Medium, Space::Large, Space::Medium);
    column->setSpacing(Space::Small);
    column->addWidget(paragraph((index == 0 ? tr("Fix: %1") : tr("Or: %1")).arg(fix.title), "heading"));
    if (!fix.steps.isEmpty())
        column->addWidget(new SqlBox(fix.script()));
    if (!fix.loses.isEmpty())
        column->addLayout(pointRow("warning", Tone::Warning, {}, tr("Loses: %1").arg(fix.loses)));
    if (!fix.note.isEmpty())
        column->addWidget(paragraph(fix.note, "muted"));
    if (fix.steps.isEmpty())
        return card;

    auto *buttons = new QHBoxLayout;
    QPushButton *apply =
        addPushButton(buttons, index == 0 ? tr("&Apply…") : tr("Apply…"), [this, index] { Q_EMIT fixChosen(index); });
    apply->setObjectName(QString("applyFix%1").arg(index));
    apply->setAccessibleName(tr("Apply: %1").arg(fix.title));
    if (index == 0)
        setLook(apply, "primary");
    addPushButton(buttons, tr("Copy SQL"), [script = fix.script()] { QApplication::clipboard()->setText(script); });
    if (!fix.discarded.isEmpty())
        addPushButton(buttons, tr("Export what it discards…"), [this, index] { Q_EMIT exportChosen(index); });
    buttons->addStretch();
    column->addLayout(buttons);
    return card;
}

void FindingDetail::showVerdict(const Doctor::Diagnosis &diagnosis)
{
    startPage(diagnosis.publisher, tr("No fault found"));
    addPoint("ok", Tone::Good, {}, tr("Slots, WAL, publications and notifications were checked."));
    if (!diagnosis.subscriber.isEmpty())
        addPoint("ok", Tone::Good, {}, tr("So was the subscriber, %1.").arg(diagnosis.subscriber));
    for (const Doctor::NotChecked &each : diagnosis.notChecked)
        addPoint("ring", Tone::Muted, {}, each.reason);
}

void FindingDetail::showChain(const Doctor::Diagnosis &diagnosis)
{
    startPage(tr("From the publication to the subscriber's rows"), tr("The way of %1").arg(diagnosis.table));
    const std::pair<const char *, Tone> marks[] = {
        {"ok", Tone::Good}, {"warning", Tone::Warning}, {"error", Tone::Danger}, {"ring", Tone::Muted}};
    for (const Doctor::ChainLink &link : diagnosis.chain) {
        const auto &[icon, tone] = marks[int(link.state)];
        addPoint(icon, tone,
                 link.state == Doctor::ChainLink::State::Holds ? link.name : link.name + ": " + link.stateName(),
                 link.detail);
    }
}

void FindingDetail::showUnchecked(const Doctor::Diagnosis &diagnosis)
{
    startPage(tr("These may or may not be in order"), tr("Not checked"));
    for (const Doctor::NotChecked &each : diagnosis.notChecked)
        addPoint("ring", Tone::Muted, {}, each.reason);
}

} // namespace Tusk
