#include "core/notify/json_payload.h"

#include "core/value/value_forms.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Tusk {
namespace {

JsonField leafField(const QStringList &path, const QString &text, bool isString)
{
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    return {path, isString ? '"' + text + '"' : text,
            isNumber && !isString && std::isfinite(number) ? std::optional(number) : std::nullopt};
}

void collectFields(const ValueNode &node, QStringList &path, QList<JsonField> &fields)
{
    if (node.children.empty())
        fields.append(leafField(path, node.text, node.kind == ValueNode::Kind::Text));
    for (const ValueNode &child : node.children) {
        path.append(child.label);
        collectFields(child, path, fields);
        path.removeLast();
    }
}

} // namespace

Status checkJson(const QString &text)
{
    const QByteArray bytes = text.toUtf8();
    QJsonParseError error{};
    // Qt reads only objects and arrays at the top.
    const QJsonDocument document = QJsonDocument::fromJson('[' + bytes + ']', &error);
    if (error.error != QJsonParseError::NoError) {
        const qsizetype place = QString::fromUtf8(bytes.left(error.offset - 1)).size();
        return fail(Error::Kind::Input, error.offset > bytes.size() + 1
                                            ? tr("This is not valid JSON: it ends too early.")
                                            : tr("This is not valid JSON: %1 near character %2.")
                                                  .arg(error.errorString())
                                                  .arg(std::max<qsizetype>(place, 1)));
    }
    if (document.array().size() != 1)
        return fail(Error::Kind::Input, tr("This is not valid JSON: it must be exactly one value."));
    return {};
}

QString JsonField::name() const
{
    QString joined;
    for (const QString &step : path)
        joined += joined.isEmpty() || step.startsWith('[') ? step : '.' + step;
    return path.isEmpty() ? tr("(payload)") : joined;
}

QList<JsonField> payloadFields(const QByteArray &payload)
{
    const std::optional<ValueNode> tree = parseJsonTree(payload);
    if (!tree || tree->kind != ValueNode::Kind::Group)
        return {leafField({}, QString::fromUtf8(payload), false)};
    QList<JsonField> fields;
    QStringList path;
    collectFields(*tree, path, fields);
    return fields;
}

QList<FieldChange> diffPayloads(const QByteArray &before, const QByteArray &after)
{
    const QList<JsonField> oldFields = payloadFields(before);
    QHash<QStringList, QString> unmatched;
    for (const JsonField &field : oldFields)
        unmatched.insert(field.path, field.text);

    QList<FieldChange> changes;
    for (const JsonField &field : payloadFields(after)) {
        const auto old = unmatched.contains(field.path) ? std::optional(unmatched.take(field.path)) : std::nullopt;
        if (old != field.text)
            changes.append({field.name(), old, field.text});
    }
    for (const JsonField &field : oldFields) {
        if (unmatched.contains(field.path))
            changes.append({field.name(), field.text, std::nullopt});
    }
    return changes;
}

} // namespace Tusk
