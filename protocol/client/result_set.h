#pragma once

#include "protocol/base/lsn.h"
#include "protocol/wire/backend.h"

#include <memory>
#include <span>

namespace Tusk {

/// Receives a query's results as they arrive. An error from any method cancels the query.
class ResultHandler
{
public:
    virtual ~ResultHandler() = default;

    virtual Status columns(const QList<Backend::ColumnDescription> &) { return {}; }
    /// The values live only during the call.
    virtual Status row(std::span<const Backend::RawValue>) { return {}; }
    /// Ends one statement's result.
    virtual Status complete(const QString & /*tag*/) { return {}; }

    virtual Status copyOutBegins(const Backend::CopyResponse &) { return {}; }
    virtual Status copyOut(std::string_view) { return {}; }
    /// The next piece for COPY FROM STDIN; empty at the end.
    virtual Result<QByteArray> copyIn();
};

/// One row of a ResultSet, read by column name. A column that this server's version lacks reads as NULL.
class Row
{
public:
    using ColumnIndex = std::shared_ptr<const QHash<QString, int>>;

    Row(ColumnIndex index, std::span<const Backend::RawValue> values);

    const std::optional<QString> &at(int column) const { return m_values.at(column); }
    std::optional<QString> value(const QString &column) const;
    bool isNull(const QString &column) const { return !value(column); }
    /// Empty for NULL.
    QString text(const QString &column) const { return value(column).value_or(QString()); }
    /// False for NULL.
    bool isTrue(const QString &column) const { return text(column) == u"t"; }
    std::optional<qint64> integer(const QString &column) const;
    std::optional<double> real(const QString &column) const;
    std::optional<Lsn> lsn(const QString &column) const;
    /// A column made with to_json(array) or json_agg(), as strings.
    QStringList textList(const QString &column) const;

private:
    ColumnIndex m_index;
    QList<std::optional<QString>> m_values;
};

/// One statement's whole result, for results small enough to hold.
struct ResultSet
{
    QList<Backend::ColumnDescription> columns;
    QList<Row> rows;
    QString tag;
};

class ResultCollector : public ResultHandler
{
public:
    Status columns(const QList<Backend::ColumnDescription> &columns) override;
    Status row(std::span<const Backend::RawValue> values) override;
    Status complete(const QString &tag) override;

    QList<ResultSet> results;

private:
    ResultSet m_current;
    Row::ColumnIndex m_index;
};

} // namespace Tusk
