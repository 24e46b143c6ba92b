#include "core/filter/json_path.h"

#include "protocol/replication/text_scanner.h"

#include <simdjson.h>

namespace Tusk {
namespace {

namespace OnDemand = simdjson::ondemand;

simdjson::error_code descend(OnDemand::value &value, const std::string &step)
{
    OnDemand::json_type type{};
    SIMDJSON_TRY(value.type().get(type));
    if (type == OnDemand::json_type::array) {
        TextScanner in(step);
        const auto index = in.number<size_t>();
        return in.failed() || !in.atEnd() ? simdjson::NO_SUCH_FIELD : value.at(index).get(value);
    }
    if (type != OnDemand::json_type::object)
        return simdjson::NO_SUCH_FIELD;
    for (auto member : value.get_object()) {
        std::string_view name;
        SIMDJSON_TRY(member.unescaped_key().get(name));
        if (name == step)
            return member.value().get(value);
    }
    return simdjson::NO_SUCH_FIELD;
}

JsonPathReader::Value describe(OnDemand::value &value)
{
    OnDemand::json_type type{};
    std::string_view text;
    if (value.type().get(type) || (type == OnDemand::json_type::string ? value.get_string().get(text)
                                                                       : simdjson::to_json_string(value).get(text)))
        return {};
    return {type == OnDemand::json_type::null     ? JsonPathReader::Value::Null
            : type == OnDemand::json_type::number ? JsonPathReader::Value::Number
                                                  : JsonPathReader::Value::Other,
            text};
}

} // namespace

struct JsonPathReader::Parser
{
    OnDemand::parser parser;
    std::string padded;
};

JsonPathReader::JsonPathReader() : m_parser(std::make_unique<Parser>()) {}

JsonPathReader::~JsonPathReader() = default;

JsonPathReader::Value JsonPathReader::find(std::string_view json, const std::vector<std::string> &path)
{
    std::string &padded = m_parser->padded;
    padded.assign(json).append(simdjson::SIMDJSON_PADDING, ' ');
    OnDemand::document document;
    OnDemand::value value;
    if (m_parser->parser.iterate(padded.data(), json.size(), padded.size()).get(document) ||
        document.get_value().get(value))
        return {};
    for (const std::string &step : path) {
        if (const simdjson::error_code error = descend(value, step))
            return {error == simdjson::NO_SUCH_FIELD || error == simdjson::INDEX_OUT_OF_BOUNDS ? Value::Null
                                                                                               : Value::NotJson};
    }
    return describe(value);
}

} // namespace Tusk
