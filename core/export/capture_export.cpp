#include "core/export/capture_export.h"

#include "core/capture/capture_writer.h"
#include "core/text/units.h"
#include "platform/io.h"
#include "protocol/base/text.h"

#include "core/text/whole_file.h"

#include <QFileInfo>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QSaveFile>
#include <QScopeGuard>

#include <filesystem>

namespace Tusk {
namespace {

using ChosenVisitor = std::function<Status(qint64 number, const Record &, const Event &, bool isEligible)>;

/// Visits what the choice matches, and with `needsTransactions` all that bounds a transaction too, which it goes on
/// doing past the last span for as long as `wantsMore` says.
Status visitChoice(const ExportJob &job, bool needsTransactions, const ChosenVisitor &visitor,
                   const std::function<bool(bool isPastSpans)> &wantsMore)
{
    const QList<EventChoice::Span> &spans = job.choice.spans;
    std::shared_ptr<EventMatcher> matcher = job.choice.matcher ? job.choice.matcher : matchEverything();
    qsizetype firstBlock = spans.isEmpty() ? 0 : std::max<qsizetype>(job.capture->blockOf(spans.first().first), 0);
    if (needsTransactions || matcher->keepsTransactions()) {
        matcher = withAllTransactions(matcher);
        while (firstBlock > 0 && !(job.capture->block(--firstBlock).summary.kinds & OpeningKinds)) {
        }
    }

    Status status;
    auto span = spans.begin();
    const auto visit = [&](qint64 number, const Record &record, const Event &event) {
        while (span != spans.end() && span->last < number)
            ++span;
        const bool isPastSpans = !spans.isEmpty() && span == spans.end();
        if (!wantsMore(isPastSpans))
            return false;
        const bool isAmidSpans = !isPastSpans && (spans.isEmpty() || number >= spans.first().first);
        const bool isEligible =
            spans.isEmpty() || (isAmidSpans && (number >= span->first || event.kind == EventKind::Gap));
        status = visitor(number, record, event, isEligible);
        return status.has_value();
    };
    TUSK_CHECK(visitMatches(job.capture, matcher, firstBlock, visit, job.context, job.progress));
    return status;
}

Status checkReplaceable(const ExportJob &job, const QString &path)
{
    const QString own = job.capture->file().path();
    QFile file(path);
    if (QFileInfo::exists(path) && ((!own.isEmpty() && QFileInfo(own) == QFileInfo(path)) ||
                                    (file.open(QFile::ReadOnly) && Platform::isLockedForWriting(file.handle()))))
        return fail(Error::Kind::Refused, tr("%1 is a capture that is in use.").arg(path), tr("Name another file."));
    return {};
}

Result<qint64> copyAll(const ExportJob &job, CaptureWriter &writer, Capture::Bookmarks &bookmarks)
{
    const Capture::Bookmarks original = job.capture->bookmarks();
    CaptureReader reader(job.capture);
    Status status;
    qint64 copied = 0;
    for (qsizetype index = 0, count = job.capture->blockCount(); index < count && status; ++index) {
        TUSK_CHECK(job.context.check());
        reader.visitRecords(job.capture->block(index), [&](qint64 first, const Record &record, Events events) {
            for (auto mark = original.lowerBound(first);
                 mark != original.end() && mark.key() < first + qint64(events.size()); ++mark)
                bookmarks.insert(copied + mark.key() - first, mark.value());
            copied += qint64(events.size());
            return (status = writer.add(record, events)).has_value();
        });
        if (job.progress)
            job.progress(double(index + 1) / double(count));
    }
    return status.transform([copied] { return copied; });
}

Result<qint64> copyChoice(const ExportJob &job, CaptureWriter &writer, Capture::Bookmarks &bookmarks, SourceInfo source)
{
    const Capture::Bookmarks original = job.capture->bookmarks();
    const auto usedTables = std::make_shared<TableCatalog>();
    qint64 copied = 0;
    quint64 lastSerial = 0;
    const auto copy = [&](const Record &record, const Event &event) {
        if (const Relation *table = event.relation; table && std::exchange(lastSerial, table->serial) != table->serial)
            usedTables->try_emplace({table->schema, table->name}, job.capture->source().plugin.factsOf(*table));
        ++copied;
        return writer.add(recordOfEvent(record, event), {&event, 1});
    };
    EventSieve sieve(withTheirTransactions(job.choice.matcher ? job.choice.matcher : matchEverything()), copy);
    const auto visit = [&](qint64 number, const Record &record, const Event &event, bool isEligible) {
        const qint64 before = copied;
        Status passed = sieve.pass(record, event, isEligible);
        if (copied > before && original.contains(number))
            bookmarks.insert(copied - 1, original[number]);
        return passed;
    };
    TUSK_CHECK(visitChoice(job, true, visit, [&](bool isPastSpans) { return !isPastSpans || sieve.isWaiting(); }));
    source.plugin.tables = usedTables;
    return writer.restateSource(source).transform([copied] { return copied; });
}

} // namespace

Result<ExportOutcome> ExportJob::print(std::unique_ptr<EventFormat> format, const EventPrinter::Output &output,
                                       qint64 limit) const
{
    EventPrinter printer(std::move(format), output, limit, choice.matcher ? choice.matcher : matchEverything());
    printer.begin(capture->source());
    ExportOutcome outcome;
    qint64 gaps = 0;
    const auto visit = [&](qint64, const Record &record, const Event &event, bool isEligible) {
        constexpr qint64 MostGapNotes = 10;
        if (isEligible && isLoss(event) && ++gaps <= MostGapNotes)
            outcome.notes.append(tr("Gap: %1").arg(toQString(event.content)));
        return printer.print(record, event, isEligible);
    };
    const Status printed = visitChoice(*this, printer.needsTransactions(), visit, [&](bool isPastSpans) {
        return !printer.isFull() && (!isPastSpans || printer.isWaiting());
    });
    TUSK_CHECK(printed ? printer.finish() : printer.flush());
    TUSK_CHECK(printed);
    outcome.events = printer.printedCount();
    outcome.notes += printer.notes();
    return outcome;
}

Result<ExportOutcome> ExportJob::printToFile(std::unique_ptr<EventFormat> format, const QString &path) const
{
    TUSK_CHECK(checkReplaceable(*this, path));
    QSaveFile file(path);
    const auto failure = [&] {
        return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(path, file.errorString()));
    };
    if (!file.open(QFile::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner))
        return failure();
    TUSK_TRY(outcome, print(std::move(format), [&](std::string_view text) -> Status {
                 return file.write(text.data(), qint64(text.size())) == qint64(text.size()) ? Status() : failure();
             }));
    if (!commitWhole(file))
        return failure();
    return outcome;
}

Result<ExportOutcome> ExportJob::save(const QString &path) const
{
    TUSK_CHECK(checkReplaceable(*this, path));
    SourceInfo source = capture->source();
    if (!choice.isEverything()) {
        source.subset =
            QStringList{source.subset, choice.description.isEmpty() ? tr("a selection") : choice.description}
                .filter(QRegularExpression("."))
                .join("; ");
        source.plugin.tables = nullptr;
    }
    const QString unfinished = path + QString(".%1.part").arg(QRandomGenerator::global()->generate(), 0, 36);
    const auto cleanUp = qScopeGuard([&] { QFile::remove(unfinished); });
    TUSK_TRY(writer, CaptureWriter::open(unfinished, source));

    Capture::Bookmarks bookmarks;
    TUSK_TRY(events, choice.isEverything() ? copyAll(*this, *writer, bookmarks)
                                           : copyChoice(*this, *writer, bookmarks, source));
    for (const StreamSample &sample : capture->samples())
        writer->addSample(sample);
    if (!bookmarks.isEmpty())
        writer->capture()->setBookmarks(bookmarks);
    TUSK_CHECK(writer->close());

    std::error_code error;
    std::filesystem::rename(QFile::encodeName(unfinished).constData(), QFile::encodeName(path).constData(), error);
    if (error)
        return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(path, QString::fromStdString(error.message())));
    Platform::syncFolder(QFileInfo(path).path());
    return ExportOutcome{events};
}

} // namespace Tusk
