#include "core/filter/filter_store.h"
#include "core/migrate/liquibase.h"
#include "core/monitor/alerts.h"
#include "core/sandbox/sandbox_folder.h"
#include "core/settings/recent_captures.h"
#include "core/settings/settings_version.h"
#include "tests/support/files.h"
#include "tests/support/test.h"

#include <QDir>
#include <QSettings>

namespace Tusk::Testing {

class StoredSettingsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void readsTheSampleOfVersion1()
    {
        const QString path = QSettings().fileName();
        QVERIFY(QDir().mkpath(QFileInfo(path).path()));
        writeFile(path, readFile(sourcePath("tests/samples/settings-1.conf")));
        QSettings().sync();
        QCOMPARE(FilterStore::history(), QStringList({"kind in (insert, update)", "table = parcel"}));
        QCOMPARE(FilterStore::saved().value("Sent"), "after.status = 'sent'");
        QCOMPARE(RecentCaptures::paths(), QStringList("/srv/captures/monday.tusk"));
        QCOMPARE(Thresholds::load().retainedBytes, qint64(5) << 30);
        QCOMPARE(LiquibaseSetup::saved().program, "/opt/liquibase/liquibase");
    }

    void marksItsVersionAndKeepsANewerOne()
    {
        QSettings().clear();
        markSettingsVersion();
        QCOMPARE(QSettings().value("version").toInt(), 1);
        QSettings().setValue("version", 2);
        markSettingsVersion();
        QCOMPARE(QSettings().value("version").toInt(), 2);
    }

    void readsASandboxsPasswordFromItsConnectionFile()
    {
        const auto record = must(SandboxFolder(sourcePath("tests/samples/sandbox-1")).read());
        QCOMPARE(record.value_or(SandboxRecord()).server.password, "sample");
    }
};

TUSK_TEST(StoredSettingsTest)

} // namespace Tusk::Testing

#include "stored_settings_test.moc"
