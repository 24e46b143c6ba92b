#include "ui/value/value_viewer.h"

#include "core/server/worker.h"
#include "core/text/units.h"
#include "core/text/whole_file.h"
#include "core/value/visible_text.h"
#include "ui/theme/theme.h"
#include "ui/value/hex_view.h"
#include "ui/value/value_tree_model.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_choice.h"

#include <QApplication>
#include <QClipboard>
#include <QFile>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QSaveFile>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTabBar>
#include <QTreeView>
#include <QtConcurrentRun>

namespace Tusk {

/// As much as QPlainTextEdit lays out at once without a pause.
constexpr qsizetype TextPageSize = 32 << 10;

/// QTreeView fetches more only for the group at its very end, so one in the middle would look complete too early.
static void fetchGroupEndingInSight(QTreeView &tree)
{
    QAbstractItemModel &model = *tree.model();
    for (QModelIndex row = tree.indexAt({0, 0});
         row.isValid() && tree.visualRect(row).top() < tree.viewport()->height(); row = tree.indexBelow(row)) {
        for (QModelIndex node = row; node.isValid(); node = node.parent()) {
            if (node.row() == model.rowCount(node.parent()) - 1 && model.canFetchMore(node.parent()))
                return model.fetchMore(node.parent());
        }
    }
}

ValueViewer::ValueViewer(QWidget *parent)
    : QWidget(parent), m_forms(new QStackedWidget), m_textView(new QPlainTextEdit), m_treeView(new QTreeView),
      m_treeModel(new ValueTreeModel(this)), m_hexView(new HexView), m_absent(plainLabel({}, "muted"))
{
    m_textView->setAccessibleName(tr("Value as text"));
    m_textView->setReadOnly(true);
    m_textView->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_textView->setFont(Theme::monospace());
    m_textView->setPlaceholderText(tr("Empty text"));

    m_treeView->setObjectName("valueTree");
    m_treeView->setAccessibleName(tr("Value as a tree"));
    m_treeView->setModel(m_treeModel);
    m_treeView->setHeaderHidden(true);
    m_treeView->setUniformRowHeights(true);
    m_treeView->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_treeView->header()->setResizeContentsPrecision(50);
    setCopyHandler(m_treeView, [this] {
        QApplication::clipboard()->setText(m_treeView->currentIndex().siblingAtColumn(1).data(Qt::EditRole).toString());
    });
    offerActionsAsMenu(m_treeView);
    connect(
        m_treeView->verticalScrollBar(), &QScrollBar::valueChanged, this,
        [this] { fetchGroupEndingInSight(*m_treeView); }, Qt::QueuedConnection);

    m_absent->setAlignment(Qt::AlignCenter);
    m_absent->setWordWrap(true);
    for (QWidget *form : std::initializer_list<QWidget *>{m_textView, m_treeView, m_hexView, m_absent})
        m_forms->addWidget(form);

    QVBoxLayout *column = flushColumn(this);
    column->addWidget(m_strip = createStrip());
    column->addWidget(m_forms, 1);
    setAbsent(tr("Select a value to see all of it."));
}

QWidget *ValueViewer::createStrip()
{
    m_tabs = new QTabBar;
    m_tabs->setAccessibleName(tr("Form of the value"));
    m_tabs->setUsesScrollButtons(false);
    for (const QString &name : {tr("Text"), tr("Tree"), tr("Hex")})
        m_tabs->addTab(name);
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int form) { showForm(m_preferredForm = form); });

    m_pager = new QWidget;
    auto *pagerRow = new QHBoxLayout(m_pager);
    pagerRow->setContentsMargins({});
    pagerRow->setSpacing(0);
    for (const int step : {-1, 1}) {
        auto *button = new QToolButton;
        button->setText(step < 0 ? "‹" : "›");
        button->setAccessibleName(step < 0 ? tr("Previous page") : tr("Next page"));
        button->setAutoRepeat(true);
        connect(button, &QToolButton::clicked, this, [this, step] { showPage(m_page + step); });
        pagerRow->addWidget(button);
    }
    pagerRow->insertWidget(1, m_pageLabel = plainLabel({}, "muted"));

    m_summary = plainLabel({}, "muted");
    m_summary->setObjectName("valueSummary");
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto *strip = new ToolStrip;
    strip->row()->setContentsMargins(0, 0, Space::Tiny, 0);
    strip->row()->addWidget(m_tabs);
    strip->row()->addWidget(m_summary, 1);
    strip->row()->addWidget(m_pager);
    auto *copy = new QAction(themedIcon("copy"), tr("Copy the value"), this);
    connect(copy, &QAction::triggered, this, [this] { QApplication::clipboard()->setText(QString::fromUtf8(m_text)); });
    strip->addButton(copy, Qt::ToolButtonIconOnly);
    auto *saveAs = new QAction(themedIcon("save"), tr("Save the value to a file"), this);
    connect(saveAs, &QAction::triggered, this, &ValueViewer::save);
    strip->addButton(saveAs, Qt::ToolButtonIconOnly);
    return strip;
}

void ValueViewer::setAbsent(const QString &reason)
{
    ++m_generation;
    m_text.clear();
    m_hexView->setBytes({});
    m_treeModel->setTree({});
    m_absent->setText(reason);
    m_strip->hide();
    m_forms->setCurrentIndex(Absent);
}

void ValueViewer::setValue(const QByteArray &text, const QString &type)
{
    const auto analyse = [text, type] { return std::make_shared<const ValueForms>(ValueForms::of(text, type)); };
    const bool isLarge = text.size() > TextPageSize;
    if (isLarge)
        setAbsent(tr("Reading %1…").arg(formatBytes(double(text.size()))));
    const int generation = ++m_generation;
    m_text = text;
    m_type = type;
    if (!isLarge)
        return showForms(analyse());
    whenDone(QtConcurrent::run(analyse), this, [this, generation](const std::shared_ptr<const ValueForms> &forms) {
        if (generation == m_generation)
            showForms(forms);
    });
}

void ValueViewer::showForms(const std::shared_ptr<const ValueForms> &forms)
{
    const QString size = formatBytes(double(forms->bytes.size()));
    m_summary->setText(m_type.isEmpty() ? size : m_type + " · " + size);
    m_hexView->setBytes(forms->bytes);
    m_treeModel->setTree({forms, forms->tree ? &*forms->tree : nullptr});
    if (m_text.size() <= TextPageSize)
        m_treeView->expandToDepth(1);
    showPage(0);

    const int plainest = m_type == u"bytea" ? Hex : Text;
    const QSignalBlocker notTheUsersChoice(m_tabs);
    m_tabs->setTabVisible(Tree, forms->tree.has_value());
    m_tabs->setCurrentIndex(m_preferredForm == Tree && !forms->tree ? plainest : m_preferredForm);
    m_strip->show();
    showForm(m_tabs->currentIndex());
}

void ValueViewer::showForm(int form)
{
    m_forms->setCurrentIndex(form);
    m_pager->setVisible(form == Text && m_text.size() > TextPageSize);
}

void ValueViewer::showPage(qsizetype page)
{
    const auto startOf = [this](qsizetype number) {
        qsizetype at = std::min(number * TextPageSize, m_text.size());
        for (int step = 0; step < 3 && at > 0 && at < m_text.size() && (m_text.at(at) & 0xc0) == 0x80; ++step)
            --at; // Not in the middle of a character.
        return at;
    };
    const qsizetype last = std::max<qsizetype>(m_text.size() - 1, 0) / TextPageSize;
    m_page = std::clamp<qsizetype>(page, 0, last);
    m_pageLabel->setText(tr("%1 of %2").arg(formatCount(m_page + 1), formatCount(last + 1)));
    m_textView->setPlainText(
        visibleText(QByteArrayView(m_text).sliced(startOf(m_page), startOf(m_page + 1) - startOf(m_page))));
}

void ValueViewer::save()
{
    chooseFileToSave(this, tr("Save the value"), {}, [this, bytes = m_hexView->bytes()](const QString &path) {
        const auto write = [path, bytes] {
            QSaveFile file(path);
            return file.open(QFile::WriteOnly) && file.write(bytes) == bytes.size() && commitWhole(file)
                       ? tr("Saved")
                       : tr("Not saved: %1").arg(file.errorString());
        };
        whenDone(QtConcurrent::run(write), this, [this](const QString &outcome) { m_summary->setText(outcome); });
    });
}

} // namespace Tusk
