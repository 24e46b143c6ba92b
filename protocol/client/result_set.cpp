#include "protocol/client/result_set.h"

#include "protocol/base/text.h"

#include <QJsonDocument>

namespace Tusk {

Result<QByteArray> ResultHandler::copyIn()
{
    return fail(Error::Kind::Input, tr("COPY FROM STDIN has no data to send."));
}

Row::Row(ColumnIndex index, std::span<const Backend::RawValue> values) : m_index(std::move(index))
{
    m_values.reserve(qsizetype(values.size()));
    for (const Backend::RawValue &value : values)
        m_values.append(value ? std::optional(toQString(*value)) : std::nullopt);
}

std::optional<QString> Row::value(const QString &column) const
{
    return m_values.value(m_index->value(column, -1));
}

std::optional<qint64> Row::integer(const QString &column) const
{
    bool isNumber = false;
    const qint64 number = text(column).toLongLong(&isNumber);
    return isNumber ? std::optional(number) : std::nullopt;
}

std::optional<double> Row::real(const QString &column) const
{
    bool isNumber = false;
    const double number = text(column).toDouble(&isNumber);
    return isNumber ? std::optional(number) : std::nullopt;
}

std::optional<Lsn> Row::lsn(const QString &column) const
{
    const Result<Lsn> position = Lsn::parse(text(column));
    return position ? std::optional(*position) : std::nullopt;
}

QStringList Row::textList(const QString &column) const
{
    return QJsonDocument::fromJson(text(column).toUtf8()).toVariant().toStringList();
}

Status ResultCollector::columns(const QList<Backend::ColumnDescription> &columns)
{
    m_current.columns = columns;
    auto index = std::make_shared<QHash<QString, int>>();
    for (int column = 0; column < columns.size(); ++column)
        index->insert(columns[column].name, column);
    m_index = std::move(index);
    return {};
}

Status ResultCollector::row(std::span<const Backend::RawValue> values)
{
    m_current.rows.emplace_back(m_index, values);
    return {};
}

Status ResultCollector::complete(const QString &tag)
{
    m_current.tag = tag;
    results.append(std::exchange(m_current, {}));
    return {};
}

} // namespace Tusk
