#pragma once

#include "protocol/base/result.h"

#include <optional>

namespace Tusk {

/// Fails with the reason and the place of the first mistake.
Status checkJson(const QString &text);

/// A value in a JSON document that holds no others.
struct JsonField
{
    QStringList path; ///< Keys and subscripts.
    QString text;     ///< A string has its quotes.
    std::optional<double> number;

    /// "order.lines[0].price".
    QString name() const;
};

/// In the document's order. What is not an object or an array is one field with no path.
QList<JsonField> payloadFields(const QByteArray &payload);

struct FieldChange
{
    QString name;
    std::optional<QString> before; ///< Empty if the field is new.
    std::optional<QString> after;  ///< Empty if it is gone.
};

QList<FieldChange> diffPayloads(const QByteArray &before, const QByteArray &after);

} // namespace Tusk
