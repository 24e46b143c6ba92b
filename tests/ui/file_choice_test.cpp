#include "tests/support/gui.h"
#include "ui/theme/style_sheet.h"
#include "ui/widgets/file_choice.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QTemporaryDir>

namespace Tusk::Testing {

class FileChoiceTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void asksBeforeReplacingTheFileThatTheSuffixNames_data()
    {
        QTest::addColumn<QString>("answer");
        QTest::newRow("agreed") << "Replace";
        QTest::newRow("declined") << "Cancel";
    }

    void asksBeforeReplacingTheFileThatTheSuffixNames()
    {
        QFETCH(QString, answer);
        const QTemporaryDir folder;
        const QString existing = folder.filePath("rows.csv");
        QVERIFY(QFile(existing).open(QFile::WriteOnly));
        QString chosen;
        QWidget window;
        useThemeStyleSheet(&window);
        window.show();
        const QFileDialog *dialog =
            chooseFileToSave(&window, "Export", "CSV (*.csv)", [&chosen](const QString &path) { chosen = path; });
        auto *name = child<QLineEdit>(dialog, "fileNameEdit");
        name->setText(folder.filePath("rows"));
        QTest::keyClick(name, Qt::Key_Return);

        auto *question = child<QMessageBox>(&window);
        screenshot(question, "replace-file");
        QVERIFY(question->text().contains(existing));
        QVERIFY(chosen.isEmpty());
        clickButton(question, answer);
        EVENTUALLY(!window.findChild<QMessageBox *>());
        EVENTUALLY_COMPARE(chosen, answer == "Replace" ? existing : QString());
    }
};

TUSK_TEST(FileChoiceTest)

} // namespace Tusk::Testing

#include "file_choice_test.moc"
