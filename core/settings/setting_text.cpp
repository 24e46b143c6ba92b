#include "core/settings/setting_text.h"

#include <QProcess>

namespace Tusk {

QString formatSettingLines(const QMap<QString, QString> &settings)
{
    QStringList lines;
    for (const auto &[name, value] : settings.asKeyValueRange())
        lines.append(name + " = " + value);
    return lines.join('\n');
}

Result<QMap<QString, QString>> parseSettingLines(const QString &text)
{
    QMap<QString, QString> settings;
    for (const QString &typed : text.split('\n')) {
        const QString line = typed.trimmed();
        if (line.isEmpty() || line.startsWith('#'))
            continue;
        if (!line.contains('='))
            return fail(Error::Kind::Input, tr("Write the setting \"%1\" as name = value.").arg(line));
        const QString value = line.section('=', 1).trimmed();
        const bool isQuoted = value.size() > 1 && value.startsWith('\'') && value.endsWith('\'');
        settings.insert(line.section('=', 0, 0).trimmed(),
                        isQuoted ? value.mid(1).chopped(1).replace("''", "'") : value);
    }
    return settings;
}

QString formatOptionPairs(const QMap<QString, QString> &options)
{
    QStringList pairs;
    for (const auto &[name, value] : options.asKeyValueRange()) {
        const QString escaped = QString(value).replace('"', QString(3, u'"')); // As QProcess::splitCommand() reads it.
        pairs.append(name + '=' + (value.contains(' ') ? QString('"' + escaped + '"') : escaped));
    }
    return pairs.join(' ');
}

Result<QMap<QString, QString>> parseOptionPairs(const QString &text)
{
    QMap<QString, QString> options;
    for (const QString &pair : QProcess::splitCommand(text)) {
        if (pair.indexOf('=') < 1)
            return fail(Error::Kind::Input, tr("The plugin option \"%1\" is not KEY=VALUE.").arg(pair));
        options.insert(pair.section('=', 0, 0), pair.section('=', 1));
    }
    return options;
}

} // namespace Tusk
