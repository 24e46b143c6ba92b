#include "core/value/value_forms.h"
#include "protocol/base/text.h"

#include <simdjson.h>

namespace Tusk {
namespace {

/// Throws simdjson_error on anything that is not JSON.
ValueNode jsonNode(QString label, simdjson::ondemand::value value, int depth)
{
    using Type = simdjson::ondemand::json_type;
    if (depth > ValueForms::DeepestTree)
        throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);

    ValueNode node{std::move(label)};
    const Type type = value.type();
    if (type == Type::object) {
        for (simdjson::ondemand::field field : value.get_object()) {
            const QString key = toQString(field.unescaped_key().value());
            node.children.push_back(jsonNode(key, field.value(), depth + 1));
        }
        node.text = QString("{%1}").arg(node.children.size());
    } else if (type == Type::array) {
        for (simdjson::ondemand::value element : value.get_array())
            node.children.push_back(jsonNode(QString("[%1]").arg(node.children.size()), element, depth + 1));
        node.text = QString("[%1]").arg(node.children.size());
    } else if (type == Type::string) {
        node.kind = ValueNode::Kind::Text;
        node.text = toQString(value.get_string().value());
    } else {
        node.text = toQString(value.raw_json_token()).trimmed();
        node.kind = node.text == u"null" ? ValueNode::Kind::Null : ValueNode::Kind::Literal;
    }
    return node;
}

} // namespace

std::optional<ValueNode> parseJsonTree(const QByteArray &text)
{
    const QByteArrayView start = QByteArrayView(text).trimmed();
    if (!start.startsWith('{') && !start.startsWith('['))
        return std::nullopt;
    try {
        const simdjson::padded_string padded(viewOf(text));
        simdjson::ondemand::parser parser;
        simdjson::ondemand::document document = parser.iterate(padded);
        ValueNode root = jsonNode({}, document.get_value(), 0);
        const bool hasTrailingText = document.current_location().error() == simdjson::SUCCESS;
        return hasTrailingText ? std::nullopt : std::optional(std::move(root));
    } catch (const simdjson::simdjson_error &) {
        return std::nullopt;
    }
}

} // namespace Tusk
