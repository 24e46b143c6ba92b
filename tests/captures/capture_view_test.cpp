#include "core/filter/filter_store.h"
#include "tests/captures/recording.h"
#include "tests/support/gui.h"
#include "ui/changes/source_picker.h"
#include "ui/charts/time_chart.h"
#include "ui/events/capture_pane.h"
#include "ui/events/job_strip.h"
#include "ui/files/capture_file_view.h"
#include "ui/files/capture_files.h"
#include "ui/filter/filter_edit.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/state_stack.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QCompleter>
#include <QFileDialog>
#include <QInputDialog>
#include <QMimeData>
#include <QSignalSpy>

using namespace Tusk;
using namespace Tusk::Testing;

class CaptureViewTest : public QObject
{
    Q_OBJECT

    enum ListColumn { TimeColumn, LsnColumn, XidColumn, KindColumn, TableColumn, SummaryColumn };

    TestServer m_server;
    QTemporaryDir m_folder;
    std::unique_ptr<MainWindow> m_window;

    View *view() const { return m_window->currentView(); }
    CapturePane *pane() const { return child<CapturePane>(view()); }
    QTableView *events() const { return pane()->list()->table(); }
    FilterEdit *filter() const { return child<FilterEdit>(view()); }
    qint64 rowCount() const { return pane()->list()->listing().rowCount(); }
    QString shop() const { return m_folder.filePath("monday.tusk"); }
    QString selected() const { return rowText(events()->model(), events()->currentIndex().row()); }

    QString columnText(int column) const
    {
        QStringList all;
        for (int row = 0; row < events()->model()->rowCount(); ++row)
            all.append(events()->model()->index(row, column).data().toString());
        return all.join(' ');
    }

    void open(const QString &path)
    {
        openCaptureFile(*m_window, path);
        EVENTUALLY(rowCount() > 0);
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = Qt::ControlModifier)
    {
        activate(m_window.get());
        QTest::keyClick(m_window->focusWidget() ? m_window->focusWidget() : m_window.get(), key, modifiers);
    }

    void enter(QLineEdit *line, const QString &text)
    {
        line->selectAll();
        QTest::keyClicks(line, text);
        QTest::keyClick(line, Qt::Key_Return);
    }

    void pick(int row, int column = SummaryColumn)
    {
        EVENTUALLY(pane()->list()->listing().row(row));
        clickCell(events(), row, column);
        EVENTUALLY_COMPARE(pane()->list()->currentEvent(), pane()->list()->listing().row(row)->number);
    }

    static void choose(QMenu *menu, const QString &text)
    {
        const auto entry = [&]() -> QAction * {
            const QList<QAction *> all = menu->actions();
            const auto found =
                std::ranges::find_if(all, [&](QAction *each) { return each->text().remove('&').startsWith(text); });
            return found != all.end() && (*found)->isEnabled() ? *found : nullptr;
        };
        EVENTUALLY(entry());
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(entry()).center());
    }

    QMenu *cellMenu(QTableView *table)
    {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        const QPoint place = table->visualRect(table->currentIndex()).center();
        QContextMenuEvent click(QContextMenuEvent::Mouse, place, table->viewport()->mapToGlobal(place));
        QApplication::sendEvent(table->viewport(), &click);
        return child<QMenu>(view(), "cellMenu");
    }

    QMenu *buttonMenu(const QString &name)
    {
        QMenu *menu = child<QToolButton>(view(), name)->menu();
        menu->popup(m_window->mapToGlobal(QPoint(400, 100)));
        return menu;
    }

    void answer(const QString &text)
    {
        auto *dialog = child<QInputDialog>(view());
        enter(child<QLineEdit>(dialog), text);
        EVENTUALLY(!view()->findChild<QInputDialog *>());
    }

    void saveAs(const QString &path)
    {
        auto *dialog = child<QFileDialog>(view());
        child<QLineEdit>(dialog, "fileNameEdit")->setText(path);
        clickButton(dialog, "Save");
        EVENTUALLY(!view()->findChild<QFileDialog *>());
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_server.sql(
            "CREATE TABLE parcel (id int PRIMARY KEY, status text, total numeric(8,2), note text, manifest text);"
            "ALTER TABLE parcel ALTER manifest SET STORAGE EXTERNAL;"
            "CREATE TABLE label (id int PRIMARY KEY, code text); CREATE PUBLICATION shop FOR ALL TABLES");
        m_server.sql("SELECT pg_create_logical_replication_slot('shipping', 'pgoutput')");
        for (const char *statement :
             {"INSERT INTO parcel VALUES (42, 'new', 120.50, NULL, repeat('socks ', 900)), (43, 'new', 9.99, 'it''s "
              "<b>', NULL)",
              "UPDATE parcel SET status = 'packed' WHERE id = 42; INSERT INTO label VALUES (7, 'ZX81')",
              "UPDATE parcel SET id = 142, status = 'sent' WHERE id = 42", "DELETE FROM parcel WHERE id = 43",
              "UPDATE parcel SET status = 'delivered', note = 'left at the door' WHERE id = 142"})
            m_server.sql(QString(statement) + "; SELECT pg_sleep(0.05)");
        consumeInto(shop(), m_server, "shipping", {{"publication_names", "shop"}});
    }

    void init()
    {
        m_window = std::make_unique<MainWindow>();
        m_window->show();
        activate(m_window.get());
    }

    void cleanup() { m_window.reset(); }

    void checksAndCompletesAsYouType()
    {
        open(shop());
        press(Qt::Key_L);
        QVERIFY(filter()->hasFocus());
        auto *remark = child<QLabel>(view(), "filterRemark");
        enter(filter(), "xid > 1 and tabel = parcel");
        VERIFY_CONTAINS(remark->text(), "Did you mean table?");
        QCOMPARE(rowCount(), pane()->capture()->eventCount());
        screenshot(m_window.get(), "filter-mistake");
        enter(filter(), "table = parcle");
        EVENTUALLY(remark->text().contains("Did you mean parcel?"));
        EVENTUALLY(child<StateStack>(view(), "listStates")->stateText().contains("No event matches"));
        screenshot(m_window.get(), "filter-empty");
        clickButton(view(), "Clear the filter");
        EVENTUALLY_COMPARE(rowCount(), pane()->capture()->eventCount());

        filter()->setFocus();
        for (const char *start : {"tab", " = pa", " and after.st"}) {
            QTest::keyClicks(filter(), start);
            QVERIFY(filter()->findChild<QCompleter *>()->popup()->isVisible());
            QTest::keyClick(filter()->findChild<QCompleter *>()->popup(), Qt::Key_Tab);
        }
        QTest::keyClicks(filter(), " = sent\r");
        QCOMPARE(filter()->text(), "table = parcel and after.status = sent");
        EVENTUALLY_COMPARE(columnText(KindColumn), "UPDATE");
        press(Qt::Key_K, Qt::ControlModifier | Qt::ShiftModifier);
        EVENTUALLY_COMPARE(columnText(KindColumn), "BEGIN UPDATE COMMIT");
    }

    void keepsEarlierAndSavedFiltersAndTheSelection()
    {
        open(shop());
        enter(filter(), "kind = delete");
        choose(buttonMenu("filterMenu"), "Save this filter");
        answer("Removed");
        pick(0);
        enter(filter(), "table = parcel");
        EVENTUALLY(rowCount() > 5 && selected().contains("DELETE"));
        choose(buttonMenu("filterMenu"), "Removed: kind = delete");
        EVENTUALLY_COMPARE(rowCount(), 1);
        choose(buttonMenu("filterMenu"), "table = parcel");
        EVENTUALLY(rowCount() > 5);
        QCOMPARE(FilterStore::history().first(2), QStringList({"table = parcel", "kind = delete"}));
    }

    void announcesRowsThatAreReadLate()
    {
        open(shop());
        EventListing &listing = pane()->list()->listing();
        const int top = int(pane()->list()->topRow());
        EVENTUALLY(listing.row(top));
        const QSignalSpy changes(events()->model(), &QAbstractItemModel::dataChanged);
        listing.setGridColumns({}); // Forgets the rows, and reads them again.
        QVERIFY(!listing.row(top));
        EVENTUALLY(listing.row(top));
        QVERIFY(!changes.isEmpty());
        QCOMPARE(changes.last().first().toModelIndex().row(), top);
    }

    void aCellBecomesAFilter()
    {
        open(shop());
        press(Qt::Key_H);
        EVENTUALLY_COMPARE(rowCount(), 7);
        pick(0, TableColumn);
        choose(cellMenu(events()), "Only this");
        EVENTUALLY_COMPARE(rowCount(), 6);
        pick(2, KindColumn);
        choose(cellMenu(events()), "Not this");
        EVENTUALLY_COMPARE(columnText(KindColumn), "INSERT INSERT DELETE");
        pick(1);
        auto *values = child<QTableView>(view(), "rowValues");
        EVENTUALLY(rowText(values->model(), 3).contains("it's <b>"));
        clickCell(values, 3, 3);
        choose(cellMenu(values), "Not this");
        EVENTUALLY_COMPARE(columnText(KindColumn), "INSERT DELETE"); // NULL, and a note that was not sent.
    }

    void findsGoesToAndBookmarks()
    {
        const QString path = m_folder.filePath("marked.tusk");
        QVERIFY(QFile::copy(shop(), path));
        open(path);
        press(Qt::Key_F);
        auto *text = child<QLineEdit>(view(), "searchText");
        enter(text, "at the door");
        EVENTUALLY(selected().contains("delivered"));
        enter(text, "kind = insert");
        EVENTUALLY(selected().contains("id=42"));
        EVENTUALLY_COMPARE(pane()->list()->currentEvent(), 2);
        press(Qt::Key_F3, Qt::ShiftModifier);
        EVENTUALLY(selected().contains("ZX81"));
        EVENTUALLY(pane()->list()->currentEvent() > 2);
        press(Qt::Key_D);
        answer("wrong code");
        const EventRow label = *pane()->list()->listing().row(events()->currentIndex().row());
        EVENTUALLY_COMPARE(must(Capture::open(path))->bookmarks().value(label.number), "wrong code");
        screenshot(m_window.get(), "find-and-bookmark");

        press(Qt::Key_G);
        enter(text, "nowhere");
        EVENTUALLY(child<QLabel>(view(), "searchOutcome")->text().contains("nowhere"));
        const QString targets[] = {label.lsn.toString(), QString::number(label.xid), label.time.toString()};
        for (int index = 0; index < 3; ++index) {
            pick(0);
            child<QComboBox>(view(), "searchTarget")->setCurrentIndex(index + 1);
            enter(text, targets[index]);
            EVENTUALLY(selected().contains(QString("|%1|%2").arg(label.xid).arg(index == 0 ? "INSERT" : "BEGIN")));
        }
        enter(filter(), "kind = delete");
        press(Qt::Key_F2, Qt::NoModifier);
        EVENTUALLY(selected().contains("ZX81"));
    }

    void followsARowAndATransaction()
    {
        open(shop());
        enter(filter(), "after.status = delivered");
        EVENTUALLY_COMPARE(rowCount(), 1);
        QTest::keyClick(filter(), Qt::Key_Down);
        QCOMPARE(m_window->focusWidget(), events());
        QTest::keyClick(events(), Qt::Key_Up);
        auto *values = child<QTableView>(view(), "rowValues");
        EVENTUALLY(rowText(values->model(), 1).startsWith("status|text|sent (from 0/"));
        VERIFY_CONTAINS(rowText(values->model(), 4).section('|', 3), "socks");
        choose(cellMenu(events()), "Follow this row");
        auto *history = child<QTableView>(view(), "rowHistory");
        const QAbstractItemModelTester tester(history->model());
        EVENTUALLY_COMPARE(history->model()->rowCount(), 4);
        VERIFY_CONTAINS(rowText(history->model(), 2), "id: 42 → 142; status: packed* → sent");
        clickCell(history, 1);
        EVENTUALLY(selected().contains("status=packed"));
        EVENTUALLY(rowText(values->model(), 1).contains("packed"));
        screenshot(m_window.get(), "row-history");
        activate(m_window.get());
        child<QToolButton>(view(), "exportRowHistory")->setFocus();
        QTest::keyClick(m_window->focusWidget(), Qt::Key_Return);
        clickButton(child<QDialog>(view(), "exportDialog"), "Copy");
        EVENTUALLY_CONTAINS(pane()->banner()->text(), "Copied 4 events");
        QCOMPARE(QApplication::clipboard()->text().count("\"table\":\"parcel\""), 4);
        activate(m_window.get());
        press(Qt::Key_T);
        EVENTUALLY_COMPARE(columnText(KindColumn), "BEGIN UPDATE RELATION INSERT COMMIT");
    }

    void showsOneTableAsAGrid()
    {
        open(shop());
        QVERIFY(!child<QAction>(view(), "columns")->isEnabled());
        enter(filter(), "table = parcel and kind != relation");
        clickButton(view(), "columns");
        EVENTUALLY_COMPARE(columnText(3), "new new packed sent not sent delivered");
        QCOMPARE(events()->model()->headerData(6, Qt::Horizontal), "manifest");
        VERIFY_CONTAINS(rowText(events()->model(), 2), "|42|packed|120.50|NULL|unchanged TOAST");
        pick(1, 4);
        screenshot(m_window.get(), "grid");
        choose(cellMenu(events()), "Only this");
        EVENTUALLY_COMPARE(columnText(2), "43");
        enter(filter(), "xid > 0");
        EVENTUALLY_COMPARE(events()->model()->headerData(5, Qt::Horizontal), "Summary");
    }

    void totalsFilterTheList()
    {
        open(shop());
        auto *panels = child<QTabWidget>(view(), "sidePanels");
        QTest::mouseClick(panels->tabBar(), Qt::LeftButton, {}, panels->tabBar()->tabRect(4).center());
        auto *totals = child<QTableView>(view(), "totals");
        const QAbstractItemModelTester tester(totals->model());
        EVENTUALLY(rowText(totals->model(), 0).startsWith("public.parcel|update|3|"));
        clickCell(totals, 0);
        EVENTUALLY_COMPARE(columnText(KindColumn), "UPDATE UPDATE UPDATE");
        screenshot(m_window.get(), "totals");
        auto *sections = child<QComboBox>(view(), "totalsSection");
        QTest::keyClick(sections, Qt::Key_Down);
        clickCell(totals, 0);
        EVENTUALLY_COMPARE(columnText(KindColumn), "BEGIN RELATION INSERT INSERT COMMIT");
        screenshot(m_window.get(), "totals-transactions");

        QTest::keyClick(sections, Qt::Key_End);
        QWidget *chart = child<TimeChart>(view(), "totalsChart")->viewport();
        QTest::qWait(50);
        QTest::mousePress(chart, Qt::LeftButton, {}, {chart->width() / 2, chart->height() / 2});
        QTest::mouseMove(chart, {chart->width() - 1, chart->height() / 2});
        QTest::mouseRelease(chart, Qt::LeftButton, {}, {chart->width() - 1, chart->height() / 2});
        EVENTUALLY(filter()->text().startsWith("time >= "));
        screenshot(m_window.get(), "totals-chart");
        EVENTUALLY(columnText(SummaryColumn).contains("delivered"));
        QVERIFY(!columnText(SummaryColumn).contains("socks"));
    }

    void copiesExportsAndSaves()
    {
        open(shop());
        enter(filter(), "kind = insert");
        EVENTUALLY_COMPARE(rowCount(), 3);
        pick(2);
        QMenu *formats = cellMenu(events())->findChild<QMenu *>();
        formats->popup({});
        choose(formats, "SQL that undoes");
        EVENTUALLY(QApplication::clipboard()->text().contains("BEGIN;"));
        QCOMPARE(QApplication::clipboard()->text().split('\n').filter("DELETE"),
                 QStringList("DELETE FROM \"public\".\"label\" WHERE \"id\" = '7';"));
        while (QWidget *popup = QApplication::activePopupWidget())
            popup->close();

        press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        screenshot(child<QDialog>(view(), "exportDialog"), "export");
        clickButton(child<QDialog>(view(), "exportDialog"), "Save to a file…");
        saveAs(m_folder.filePath("inserts"));
        EVENTUALLY(pane()->banner()->text().contains("Saved 3 events"));
        QFile lines(m_folder.filePath("inserts.jsonl"));
        QVERIFY(lines.open(QFile::ReadOnly) && !(lines.permissions() & QFile::ReadOther));
        QCOMPARE(lines.readAll().count("\"insert\""), 3);

        clickButton(view(), "export");
        child<QComboBox>(view(), "exportScope")->setCurrentText("Everything");
        child<QComboBox>(view(), "exportFormat")->setCurrentText("SQL that undoes the changes");
        clickButton(child<QDialog>(view(), "exportDialog"), "Copy");
        EVENTUALLY(pane()->banner()->text().contains("Cannot undo the UPDATE on public.parcel"));
        screenshot(m_window.get(), "undo-refused");

        const qint64 count = pane()->capture()->eventCount();
        press(Qt::Key_S);
        saveAs(m_folder.filePath("again"));
        EVENTUALLY(pane()->banner()->text().contains("again.tusk"));
        auto *recent = child<QMenu>(m_window.get(), "recentCaptures");
        recent->popup({});
        choose(recent, "again.tusk");
        EVENTUALLY(m_window->findChildren<CaptureFileView *>().size() == 2);
        EVENTUALLY_COMPARE(rowCount(), count);
    }

    void opensDroppedFilesAndSaysWhatIsWrongWithThem()
    {
        const QString cut = m_folder.filePath("cut.tusk");
        QVERIFY(QFile::copy(shop(), cut) && QFile::resize(cut, QFileInfo(cut).size() - 3));
        const auto drop = [this](const QString &path) {
            QMimeData data;
            data.setUrls({QUrl::fromLocalFile(path)});
            QDragEnterEvent entering({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QDropEvent dropping({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QApplication::sendEvent(m_window.get(), &entering);
            QApplication::sendEvent(m_window.get(), &dropping);
        };
        drop(cut);
        EVENTUALLY(rowCount() > 0 && pane()->banner()->text().contains("cut short"));
        drop(sourcePath("README.md"));
        EVENTUALLY(pane()->states()->stateText().contains("not a Tuskscope capture"));
        screenshot(m_window.get(), "foreign-file");
    }

    void followsAFileThatIsBeingWritten()
    {
        const QString path = m_folder.filePath("growing.tusk");
        Recording recording(path);
        must(recording.addInserts(1, 1, 2));
        must(recording.writer().makeDurable());
        open(path);
        enter(filter(), "after.id > 1");
        must(recording.addInserts(2, 3, 2));
        must(recording.writer().close());
        EVENTUALLY_COMPARE(rowCount(), 3);
        EVENTUALLY(!view()->status().contains("being written"));
    }

    void aLongFilterShowsItsFirstMatchesAndCanBeCancelled()
    {
        const QString part = m_folder.filePath("part.tusk");
        must(Recording(part).addInserts(1, 1, 5000));
        QFile source(part);
        QFile large(m_folder.filePath("large.tusk"));
        QVERIFY(source.open(QFile::ReadOnly) && large.open(QFile::WriteOnly));
        const QByteArray header = source.read(12);
        large.write(header + source.readAll().repeated(600));
        large.close();
        open(large.fileName());
        enter(filter(), "after.id = 7 or after.note ~ '(a|b).*x'");
        auto *progress = child<ProgressStrip>(view(), "filtering");
        EVENTUALLY(progress->isVisible() && rowCount() > 0);
        clickButton(progress, "Cancel");
        EVENTUALLY(view()->status().contains("filtering stopped") && !progress->isVisible());
        QVERIFY(rowCount() < 600);
    }

    void filtersALiveStreamThatKeepsItsNewest()
    {
        const WatchRequest request{{}, {}, {CaptureLimit::Smallest, true}};
        m_window->openView(m_window->addServer("orders", m_server.config()),
                           {"changes", {{"request", QVariant::fromValue(request)}}});
        EVENTUALLY(pane()->states()->stateText().contains("Waiting for changes"));
        enter(filter(), "table = label and after.code contains 00");
        m_server.sql("INSERT INTO label VALUES (8, 'A001'), (9, 'B')");
        EVENTUALLY_COMPARE(columnText(SummaryColumn), "id=8 code=A001");
        m_server.sql("INSERT INTO label SELECT g, md5(g::text) FROM generate_series(10, 9000) AS g; INSERT INTO label "
                     "VALUES (0, 'Z00')");
        EVENTUALLY(pane()->banner()->text().contains("Older events were dropped"));
        EVENTUALLY(rowText(events()->model(), events()->model()->rowCount() - 1).contains("Z00"));
        QCOMPARE(events()->model()->rowCount(), rowCount());
        events()->setFocus();
        press(Qt::Key_Home, Qt::NoModifier);
        EVENTUALLY(selected().contains("GAP"));
    }
};

TUSK_TEST(CaptureViewTest)
#include "capture_view_test.moc"
