#include "ui/files/export_actions.h"

#include "core/export/csv_format.h"
#include "core/settings/recent_captures.h"
#include "core/text/units.h"
#include "ui/events/capture_pane.h"
#include "ui/events/job_strip.h"
#include "ui/events/small_controls.h"
#include "ui/filter/filter_bar.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/question.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMenu>
#include <QPushButton>

namespace Tusk {
namespace {

using Exported = std::pair<ExportOutcome, QByteArray>;

Result<Exported> exportTo(const ExportJob &job, const ExportActions::Format &format, const QString &path)
{
    constexpr qsizetype MostCopied = 16 << 20;
    QByteArray text;
    const auto gather = [&text](std::string_view piece) -> Status {
        if (text.append(piece).size() <= MostCopied)
            return {};
        return fail(
            Error::Kind::Refused,
            tr("Nothing was copied, as it is over %1. Export it to a file instead.").arg(formatBytes(MostCopied)));
    };
    auto writer =
        format.name == "csv" ? std::make_unique<CsvFormat>(format.csvColumns) : EventFormat::create(format.name);
    TUSK_TRY(outcome, !writer          ? job.save(path)
                      : path.isEmpty() ? job.print(std::move(writer), gather)
                                       : job.printToFile(std::move(writer), path));
    return Exported(outcome, text);
}

} // namespace

ExportActions::ExportActions(CapturePane *pane, JobStrip *job)
    : QObject(pane), m_pane(pane), m_job(job),
      m_save(addIconAction(pane, "save", tr("&Save the capture…"), tr("Ctrl+S"))),
      m_export(addIconAction(pane, "export", tr("&Export or copy events…"), tr("Ctrl+Shift+E")))
{
    connect(m_save, &QAction::triggered, this, [this] { askForFile(Scope::Everything, formats().last()); });
    connect(m_export, &QAction::triggered, this, [this] { showDialog(); });
}

QList<ExportActions::Format> ExportActions::formats() const
{
    const bool hasChanges = m_pane->capture() && m_pane->capture()->source().mode != WatchMode::Listen;
    QList<Format> all;
    for (const auto &[name, title, fileFilter] : EventFormat::offers(hasChanges)) {
        all.append({name, title, fileFilter});
        if (const QStringList columns = m_pane->tableColumns(); name == "csv" && !columns.isEmpty())
            all.append({name, tr("CSV with the table's columns"), fileFilter, columns});
    }
    all.append({"tusk", tr("A capture, as for a bug report"), tr("Captures (*.tusk)")});
    return all;
}

void ExportActions::addCopyEntries(QMenu *menu)
{
    for (const Format &format : formats()) {
        if (format.name != "tusk")
            menu->addAction(format.title, this, [this, format] { start(Scope::Selection, format, {}); });
    }
}

qint64 ExportActions::unsavedEvents() const
{
    const CapturePtr &capture = m_pane->capture();
    const qint64 events = capture && capture->file().path().isEmpty() ? capture->eventCount() : 0;
    return m_savedCapture.lock() == capture && m_savedEvents == events ? 0 : events;
}

void ExportActions::confirmReplacing(const std::function<void()> &proceed)
{
    const qint64 events = unsavedEvents();
    if (events == 0)
        return proceed();
    const auto save = [this, proceed] { askForFile(Scope::Everything, formats().last(), proceed); };
    askQuestion(
        m_pane, tr("Save the list first?"),
        tr("Starting again replaces the list of %1, which is not saved.")
            .arg(formatCount(events, tr("event"), tr("events"))),
        {{tr("&Save…"), QMessageBox::AcceptRole, save}, {tr("&Discard"), QMessageBox::DestructiveRole, proceed}});
}

void ExportActions::showDialog(std::optional<Scope> preferred)
{
    qint64 selected = 0;
    for (const RowRange &range : m_pane->list()->selectedRows())
        selected += range.end - range.first;
    auto *scopes = new QComboBox;
    scopes->setObjectName("exportScope");
    if (!m_pane->filterBar()->filter().isEmpty() || m_pane->hidesFraming())
        scopes->addItem(tr("Those that the filter lists"), int(Scope::Listed));
    scopes->addItem(tr("Everything"), int(Scope::Everything));
    if (selected > 0)
        scopes->addItem(tr("The selection: %1").arg(formatCount(selected, tr("event"), tr("events"))),
                        int(Scope::Selection));
    scopes->setCurrentIndex(selected > 1 ? scopes->count() - 1 : 0);
    if (const qsizetype changes = m_pane->followedEvents().size(); changes > 0)
        scopes->addItem(tr("The followed row's history: %1").arg(formatCount(changes, tr("event"), tr("events"))),
                        int(Scope::FollowedRow));
    if (preferred)
        scopes->setCurrentIndex(std::max(scopes->findData(int(*preferred)), 0));
    const QList<Format> offered = formats();
    auto *choice = new QComboBox;
    choice->setObjectName("exportFormat");
    for (const Format &format : offered)
        choice->addItem(format.title);

    auto *dialog = new QDialog(m_pane);
    dialog->setObjectName("exportDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Export events"));
    dialog->setMinimumWidth(440);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    setLook(buttons->addButton(tr("Save to a file…"), QDialogButtonBox::AcceptRole), "primary");
    QPushButton *copy = buttons->addButton(tr("Copy"), QDialogButtonBox::ActionRole);
    auto *form = new QFormLayout(dialog);
    form->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    form->setSpacing(Space::Medium);
    form->addRow(tr("&Events"), scopes);
    form->addRow(tr("&Format"), choice);
    form->addRow(buttons);

    connect(choice, &QComboBox::currentIndexChanged, copy,
            [copy, offered](int index) { copy->setEnabled(offered[index].name != "tusk"); });
    connect(buttons, &QDialogButtonBox::clicked, this, [=, this](QAbstractButton *button) {
        dialog->close();
        const auto scope = Scope(scopes->currentData().toInt());
        if (button == copy)
            start(scope, offered[choice->currentIndex()], {});
        else if (buttons->buttonRole(button) == QDialogButtonBox::AcceptRole)
            askForFile(scope, offered[choice->currentIndex()]);
    });
    dialog->open();
}

void ExportActions::askForFile(Scope scope, const Format &format, const std::function<void()> &written)
{
    chooseFileToSave(m_pane, tr("Save"), format.fileFilter,
                     [this, scope, format, written](const QString &path) { start(scope, format, path, written); });
}

void ExportActions::start(Scope scope, const Format &format, const QString &path, const std::function<void()> &written)
{
    if (m_job->isRunning()) {
        m_pane->banner()->showMessage(Tone::Warning, tr("An export is still running. Wait for it, or cancel it."));
        return;
    }
    if (scope == Scope::Everything) {
        run({}, format, path, written);
        return;
    }
    if (scope == Scope::FollowedRow) {
        EventChoice history{.description = tr("one row's history")};
        for (const qint64 event : m_pane->followedEvents())
            history.spans.append({event, event});
        if (!history.spans.isEmpty())
            run(history, format, path, written);
        return;
    }
    const EventChoice listed{
        m_pane->matcher(), {}, scope == Scope::Listed ? m_pane->filterBar()->filter().text() : QString()};
    if (scope == Scope::Listed) {
        run(listed, format, path, written);
        return;
    }
    whenDone(m_pane->list()->listing().eventSpans(m_pane->list()->selectedRows()), this,
             [this, listed, format, path, written](const QList<EventChoice::Span> &spans) {
                 if (!spans.isEmpty())
                     run({listed.matcher, spans}, format, path, written);
             });
}

void ExportActions::run(const EventChoice &choice, const Format &format, const QString &path,
                        const std::function<void()> &written)
{
    const auto job = [capture = m_pane->capture(), choice, format, path](const Context &context,
                                                                         const Progress &progress) {
        return exportTo({capture, choice, context, progress}, format, path);
    };
    const std::weak_ptr<Capture> source = m_pane->capture();
    const qint64 covered = choice.isEverything() ? m_pane->capture()->eventCount() : 0;
    m_job->run(tr("Writing"), job, [this, format, path, written, source, covered](const Result<Exported> &exported) {
        if (!exported) {
            m_pane->banner()->showError(exported.error());
            return;
        }
        const auto &[outcome, text] = *exported;
        if (path.isEmpty())
            QApplication::clipboard()->setText(QString::fromUtf8(text));
        else if (format.name == "tusk")
            RecentCaptures::add(path);
        if (covered > 0 && format.name == "tusk") {
            m_savedCapture = source;
            m_savedEvents = covered;
        }
        const QString events = formatCount(outcome.events, tr("event"), tr("events"));
        const QString done = path.isEmpty() ? tr("Copied %1.").arg(events) : tr("Saved %1 in %2.").arg(events, path);
        m_pane->banner()->showMessage(outcome.notes.isEmpty() ? Tone::Good : Tone::Warning,
                                      (QStringList(done) + outcome.notes).join(' '));
        if (written)
            written();
    });
}

} // namespace Tusk
