#include "protocol/base/text_file.h"

#include <QFile>
#include <QTextStream>

namespace Tusk {

Result<QString> readTextFile(const QString &path)
{
    constexpr qint64 Limit = 4 << 20;
    QFile file(path);
    if (!file.open(QFile::ReadOnly))
        return fail(Error::Kind::File, tr("Cannot read %1: %2.").arg(path, file.errorString()));
    const QByteArray bytes = file.read(Limit + 1);
    if (bytes.size() > Limit)
        return fail(Error::Kind::File, tr("%1 is larger than 4 MB, the limit for a settings file.").arg(path));
    return QTextStream(bytes).readAll().replace("\r\n", "\n").replace('\r', '\n');
}

} // namespace Tusk
