#include "core/query/console_files.h"
#include "core/query/sql_file.h"
#include "tests/support/files.h"
#include "tests/support/test.h"

#include <QScopeGuard>
#include <QTemporaryDir>

#include <csignal>
#include <sys/resource.h>

namespace Tusk::Testing {

class FullDiskTest : public QObject
{
    Q_OBJECT

    static Status withNoRoom(const std::function<Status()> &write)
    {
        rlimit usual = {};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit none = {0, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &none);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
        return write();
    }

private Q_SLOTS:
    void keepsTheOldScript()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("script.sql");
        must(writeSqlFile(path, "SELECT 1"));
        const Status written = withNoRoom([&] { return writeSqlFile(path, "SELECT 2"); });
        VERIFY_CONTAINS(errorText(written), "Cannot write");
        QCOMPARE(readFile(path), "SELECT 1");
    }

    void keepsTheOldTabs()
    {
        const QTemporaryDir folder;
        const SavedTabs tabs(folder.filePath("tabs.json"));
        must(tabs.write({SavedTab{"SELECT 1"}}));
        const Status written = withNoRoom([&] { return tabs.write({SavedTab{"SELECT 2"}}); });
        VERIFY_CONTAINS(errorText(written), "Cannot write");
        QCOMPARE(must(tabs.read()).value(0).sql, "SELECT 1");
    }
};

TUSK_TEST(FullDiskTest)

} // namespace Tusk::Testing

#include "full_disk_test.moc"
