#include "core/value/value_forms.h"
#include "protocol/base/text.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

class ArrayParser
{
public:
    ArrayParser(std::string_view text, char separator) : m_rest(text), m_separator(separator) {}

    std::optional<ValueNode> parse()
    {
        static const QRegularExpression lowerBound(R"(\[(-?\d+):)");
        const std::string_view bounds = m_rest.substr(0, m_rest.find('{'));
        for (const QRegularExpressionMatch &match : lowerBound.globalMatch(toQString(bounds)))
            m_lowerBounds.append(match.captured(1).toLongLong());
        m_rest.remove_prefix(bounds.size());
        ValueNode root;
        return take('{') && readDimension(root, 0) && m_rest.empty() ? std::optional(std::move(root)) : std::nullopt;
    }

private:
    bool take(char wanted)
    {
        const bool found = m_rest.starts_with(wanted);
        m_rest.remove_prefix(found);
        return found;
    }

    bool readDimension(ValueNode &node, int depth)
    {
        constexpr int MostDimensions = 6;
        const qint64 first = m_lowerBounds.value(depth, 1);
        while (!take('}')) {
            if (depth == MostDimensions || (!node.children.empty() && !take(m_separator)))
                return false;
            ValueNode child{QString("[%1]").arg(first + std::ssize(node.children))};
            if (!(take('{') ? readDimension(child, depth + 1) : readElement(child)))
                return false;
            node.children.push_back(std::move(child));
        }
        node.text = QString("[%1:%2]").arg(first).arg(first + std::ssize(node.children) - 1);
        return true;
    }

    bool readElement(ValueNode &node)
    {
        const bool quoted = take('"');
        QByteArray text;
        while (!m_rest.empty() && (quoted ? m_rest[0] != '"' : m_rest[0] != m_separator && m_rest[0] != '}')) {
            if (take('\\') && m_rest.empty())
                return false;
            text += m_rest[0];
            m_rest.remove_prefix(1);
        }
        node.text = QString::fromUtf8(text);
        node.kind = quoted ? ValueNode::Kind::Text : text == "NULL" ? ValueNode::Kind::Null : ValueNode::Kind::Literal;
        return quoted ? take('"') : !text.isEmpty();
    }

    std::string_view m_rest;
    char m_separator;
    QList<qint64> m_lowerBounds;
};

} // namespace

std::optional<ValueNode> parseArrayTree(std::string_view text, char separator)
{
    return ArrayParser(text, separator).parse();
}

} // namespace Tusk
