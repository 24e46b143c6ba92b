#include "tests/support/program.h"

#include "protocol/base/context.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace Tusk::Testing {

Program::Program(const QStringList &arguments, const QString &path)
{
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.start(path, arguments);
    m_process.waitForStarted();
}

Program::~Program()
{
    m_process.kill();
    m_process.waitForFinished();
}

QString Program::builtProgram(const QString &name)
{
    return QCoreApplication::applicationDirPath() + '/' + name;
}

bool Program::waitFor(const std::function<bool()> &condition)
{
    std::ignore =
        waitUntil([&] { return condition() || m_process.state() == QProcess::NotRunning; }, Context().within(60s));
    return condition();
}

int Program::finish()
{
    const bool ended = waitFor([this] { return m_process.state() == QProcess::NotRunning; });
    return ended && m_process.error() == QProcess::UnknownError ? m_process.exitCode() : -1;
}

bool Program::waitForError(const QString &text)
{
    return waitFor([&] { return errors().contains(text); });
}

bool Program::waitForOutput(const QString &text)
{
    return waitFor([&] { return output().contains(text.toUtf8()); });
}

QList<QJsonObject> Program::jsonLines()
{
    QList<QJsonObject> objects;
    for (const QByteArray &line : output().split('\n')) {
        if (!line.isEmpty())
            objects.append(QJsonDocument::fromJson(line).object());
    }
    return objects;
}

} // namespace Tusk::Testing
