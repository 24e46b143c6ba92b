#include "core/query/sql_file.h"

#include "core/text/units.h"
#include "core/text/whole_file.h"

#include <QFile>
#include <QSaveFile>
#include <QStringDecoder>

namespace Tusk {

Result<QString> readSqlFile(const QString &path, qint64 limit)
{
    QFile file(path);
    if (!(path == u"-" ? file.open(0, QFile::ReadOnly) : file.open(QFile::ReadOnly)))
        return fail(Error::Kind::File, tr("Cannot read %1: %2.").arg(path, file.errorString()));
    QByteArray bytes;
    for (QByteArray piece; file.size() <= limit && bytes.size() <= limit && !(piece = file.read(1 << 20)).isEmpty();)
        bytes += piece;
    if (std::max<qint64>(file.size(), bytes.size()) > limit)
        return fail(Error::Kind::Refused,
                    tr("%1 is over the limit of %2 for a script.").arg(path, formatBytes(double(limit))));

    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8),
                           QStringConverter::Flag::Stateless);
    QString sql = decoder(bytes);
    if (decoder.hasError() || sql.contains(QChar::Null))
        return fail(Error::Kind::Input, tr("%1 is not text in UTF-8.").arg(path), tr("Save it as UTF-8."));
    return sql.replace("\r\n", "\n");
}

Status writeSqlFile(const QString &path, const QString &sql)
{
    QSaveFile file(path);
    if (!file.open(QFile::WriteOnly) || file.write(sql.toUtf8()) < 0 || !commitWhole(file))
        return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(path, file.errorString()));
    return {};
}

} // namespace Tusk
