#include "tests/doctor/scenario_stage.h"
#include "tests/support/gui.h"
#include "ui/change/change_dialog.h"
#include "ui/doctor/doctor_view.h"
#include "ui/doctor/finding_detail.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/state_stack.h"

#include <QFileDialog>
#include <QListWidget>
#include <QPointer>
#include <QScrollArea>
#include <QScrollBar>
#include <QTextEdit>

namespace Tusk::Testing {

class DoctorViewTest : public QObject
{
    Q_OBJECT

    static constexpr int Patience = 60'000;

    void openWindow(const ConnectionConfig &publisher, bool withSubscriber)
    {
        m_window = std::make_unique<MainWindow>();
        m_window->resize(1360, 860);
        m_window->show();
        ServerLink &server = m_window->addServer("orders", publisher);
        if (withSubscriber)
            m_window->addServer("reporting", m_stage.subscriber.config());
        m_view = m_window->openView(server, {"doctor"});
        if (withSubscriber)
            EVENTUALLY_COMPARE(child<QComboBox>(m_view, "subscriber")->currentText(), "reporting");
    }

    QString stateText() const { return child<StateStack>(m_view, "doctorStates")->stateText(); }

    QString detailText() const
    {
        QStringList texts;
        const QWidget *page = child<QScrollArea>(m_view, "findingDetail")->widget();
        for (const QLabel *label : page &&stateText().isEmpty() ? page->findChildren<QLabel *>() : QList<QLabel *>())
            texts.append(label->text());
        return texts.join('\n');
    }

    QString saveThrough(const QString &button, const QString &name)
    {
        clickButton(m_view, button);
        auto *dialog = child<QFileDialog>(m_view);
        const QPointer alive(dialog);
        QFile file(m_folder.filePath(name));
        dialog->findChild<QLineEdit *>()->setText(file.fileName());
        QTest::keyClick(dialog->findChild<QLineEdit *>(), Qt::Key_Return);
        return QTest::qWaitFor([&] { return file.exists() && !alive; }, Patience) && file.open(QFile::ReadOnly)
                   ? file.readAll()
                   : QString();
    }

    ScenarioStage m_stage;
    QTemporaryDir m_folder;
    std::unique_ptr<MainWindow> m_window;
    View *m_view = nullptr;

private Q_SLOTS:
    void cleanup() { m_window.reset(); }

    void showsTheRowsAndAppliesTheFix()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 12);
        m_stage.play("subscriber-duplicate-key");
        m_stage.waitForFinding("subscriber-duplicate-key");
        openWindow(m_stage.publisher.config(), true);
        QTRY_VERIFY_WITH_TIMEOUT(detailText().contains("already has a row with id = 4"), Patience);
        QCOMPARE(rowText(child<QTableView>(m_view, "rowPair")->model(), 1), "tracking_code|PX-1004|LOCAL-4");
        screenshot(m_window.get(), "doctor-finding");
        VERIFY_CONTAINS(saveThrough("Export what it discards…", "skipped.sql"), "PX-1005");
        VERIFY_CONTAINS(saveThrough("saveReport", "report.html"), "subscriber-duplicate-key");

        clickButton(m_view, "Show in Changes");
        const auto selectedRows = [this] {
            QString text;
            for (const QTableView *table : m_window->currentView()->findChildren<QTableView *>())
                text +=
                    table->currentIndex().isValid() ? rowText(table->model(), table->currentIndex().row()) : QString();
            return text;
        };
        QVERIFY(m_window->currentView() != m_view);
        QTRY_VERIFY_WITH_TIMEOUT(selectedRows().contains("PX-1004"), Patience);
        m_window->openView(*m_window->servers().first(), {"doctor"});

        clickButton(m_view, "applyFix0");
        auto *dialog = child<ChangeDialog>(m_view);
        VERIFY_CONTAINS(child<QPlainTextEdit>(dialog, "sqlPreview")->toPlainText(), "-- on the subscriber\nDELETE");
        QVERIFY(!child<QPushButton>(dialog, "apply")->isEnabled());
        QTest::keyClicks(child<QLineEdit>(dialog, "typedName"), "public.parcel");
        screenshot(dialog, "doctor-preview");
        QTest::keyClick(child<QLineEdit>(dialog, "typedName"), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(child<Banner>(m_view, "doctorBanner")->text().contains("the finding is gone"),
                                 Patience);
        QVERIFY(m_stage.becomesSame("parcel"));
        screenshot(m_window.get(), "doctor-cured");
    }

    void setsTheBadgeAndRefusesToFixWhenReadOnly()
    {
        m_stage.play("no-replica-identity");
        ConnectionConfig config = m_stage.publisher.config();
        config.readOnly = true;
        ServerLink server("orders", config);
        DoctorView view(server);
        Badge badge;
        connect(&view, &View::badgeChanged, this, [&](const Badge &changed) { badge = changed; });
        QTRY_COMPARE_WITH_TIMEOUT(badge.text, "1", Patience);
        QCOMPARE(badge.tone, Tone::Danger);

        view.show();
        clickButton(&view, "applyFix0");
        VERIFY_CONTAINS(child<Banner>(&view, "doctorBanner")->text(), "read-only");
        QCOMPARE(m_stage.publisher.sql("SELECT relreplident FROM pg_class WHERE relname = 'label'"), "d");
    }

    void showsAllOfAFixThatWraps()
    {
        const Doctor::Step step{.sql = "SELECT " + QString("a_long_name, ").repeated(14) + "1;"};
        FindingDetail detail;
        detail.resize(500, 700);
        detail.show();
        detail.showFinding({.fixes = {{.title = "Select", .steps = {step, step}}}});
        const auto *sql = child<QTextEdit>(&detail, "fixSql");
        QTRY_VERIFY(sql->isVisible() && sql->height() > 6 * sql->fontMetrics().lineSpacing());
        QTRY_COMPARE(sql->verticalScrollBar()->maximum(), 0);
    }

    void followsATableAndComparesIt()
    {
        m_stage.play("subscriber-row-missing");
        m_stage.subscriber.sql("UPDATE parcel SET status = 'returned' WHERE id = 1");
        openWindow(m_stage.publisher.config(), false);
        auto *tabs = child<QTabWidget>(m_view, "doctorTabs");
        tabs->setCurrentIndex(1);
        screenshot(m_window.get(), "compare-empty");
        clickButton(m_view, "Choose a subscriber…");
        auto *dialog = child<QDialog>(m_view);
        for (const QString keyword : {"host", "port", "user", "dbname"})
            QTest::keyClicks(child<QLineEdit>(dialog, keyword), m_stage.subscriber.config().keywords[keyword]);
        screenshot(dialog, "doctor-subscriber");
        clickButton(dialog, "Use as subscriber");

        clickButton(m_view, "Start comparing");
        const QAbstractItemModel *tables = child<QTableView>(m_view, "comparedTables")->model();
        QTRY_COMPARE_WITH_TIMEOUT(rowText(tables, 0), "public.parcel|3|2|1 row missing, 1 row changed", Patience);
        QCOMPARE(rowText(child<QTableView>(m_view, "differingRow")->model(), 2), "status|booked|returned");
        screenshot(m_window.get(), "compare");
        const QString repair = saveThrough("Save repair SQL…", "repair.sql");

        tabs->setCurrentIndex(0);
        auto *table = child<QLineEdit>(m_view, "table");
        QTest::keyClicks(table, "parce\r");
        QTRY_VERIFY_WITH_TIMEOUT(stateText().contains("no table parce"), Patience);
        screenshot(m_window.get(), "doctor-error");
        QTest::keyClicks(table, "l\r");
        QTRY_VERIFY_WITH_TIMEOUT(detailText().contains("subscriber-row-missing"), Patience);
        QTest::keyClick(child<QListWidget>(m_view, "findings"), Qt::Key_End);
        VERIFY_CONTAINS(detailText(), "Rows: broken");
        screenshot(m_window.get(), "doctor-chain");

        m_stage.subscriber.sql(repair);
        QVERIFY(m_stage.becomesSame("parcel"));
    }
};

TUSK_TEST(DoctorViewTest)

} // namespace Tusk::Testing

#include "doctor_view_test.moc"
