#include "core/server/worker.h"
#include "tests/support/test.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QProcessEnvironment>
#include <QTemporaryDir>

#include <csignal>

namespace Tusk::Testing {

static QMap<QString, Factory> &testClasses()
{
    static QMap<QString, Factory> classes;
    return classes;
}

bool registerTest(const char *file, Factory create)
{
    testClasses().insert(QFileInfo(file).baseName(), create);
    return true;
}

QString sourcePath(const QString &relative)
{
    return QFileInfo(QCoreApplication::applicationDirPath() + "/../source").canonicalFilePath() + '/' + relative;
}

/// Keeps tests, and the programs that they start, away from the user's own settings and servers.
static void isolate(const QTemporaryDir &home)
{
    for (const QString &name : QProcessEnvironment::systemEnvironment().keys()) {
        if (name.startsWith("PG") || name.startsWith("XDG_") || name == "DATABASE_URL" || name == "SSH_AUTH_SOCK")
            qunsetenv(qPrintable(name));
    }
    qputenv("HOME", QFile::encodeName(home.path()));
    qputenv("XDG_RUNTIME_DIR", QFile::encodeName(home.path()));
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    qputenv("LC_ALL", "C.UTF-8");
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
}

} // namespace Tusk::Testing

// Usage: tuskscope-tests NAME_test [Qt Test's arguments]
int main(int argc, char **argv)
{
    using namespace Tusk;
    const QTemporaryDir home;
    Testing::isolate(home);
    std::signal(SIGPIPE, SIG_IGN);

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("tuskscope");
    QApplication::setApplicationName("tuskscope");
    Theme::instance().apply(Theme::Mode::Light);

    const QStringList arguments = QApplication::arguments().mid(1);
    const Testing::Factory create = Testing::testClasses().value(arguments.value(0));
    if (!create) {
        qWarning("Name one of: %s", qPrintable(Testing::testClasses().keys().join(' ')));
        return 2;
    }
    const int status = QTest::qExec(create().get(), arguments);
    Worker::waitForAll();
    return status;
}
