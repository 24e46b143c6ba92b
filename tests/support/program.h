#pragma once

#include <QProcess>

namespace Tusk::Testing {

/// One run of tuskscope-cli, or of another program. It is killed if it outlives this object.
class Program
{
public:
    explicit Program(const QStringList &arguments, const QString &path = builtProgram("tuskscope-cli"));
    ~Program();

    static QString builtProgram(const QString &name);

    /// Waits for the end, and returns the exit status; -1 after a crash or a minute.
    int finish();
    /// Waits until standard error has this text.
    bool waitForError(const QString &text);
    bool waitForOutput(const QString &text);

    QByteArray output() { return m_output += m_process.readAllStandardOutput(); }
    QString errors() { return QString::fromUtf8(m_errors += m_process.readAllStandardError()); }
    /// Standard output as JSON lines.
    QList<QJsonObject> jsonLines();
    QProcess &process() { return m_process; }

private:
    bool waitFor(const std::function<bool()> &condition);

    QProcess m_process;
    QByteArray m_output;
    QByteArray m_errors;
};

} // namespace Tusk::Testing
