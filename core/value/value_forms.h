#pragma once

#include "protocol/base/result.h"

#include <optional>
#include <vector>

namespace Tusk {

/// A part of a JSON document or an array. Numbers keep the digits that they came with.
struct ValueNode
{
    enum class Kind { Group, Text, Literal, Null };

    QString label; ///< A key or a subscript.
    QString text;
    Kind kind = Kind::Group;
    std::vector<ValueNode> children;
};

/// The other ways to look at one value.
struct ValueForms
{
    static constexpr qsizetype LargestTree = 16 << 20;
    static constexpr int DeepestTree = 500;

    /// `type` is as format_type() spells it, or empty. JSON is recognised in any type.
    static ValueForms of(const QByteArray &text, const QString &type);

    QByteArray bytes; ///< What a bytea holds; for any other type, the text itself.
    std::optional<ValueNode> tree;
};

/// Takes both values of bytea_output, hex and escape.
std::optional<QByteArray> decodeBytea(QByteArrayView text);
std::optional<ValueNode> parseJsonTree(const QByteArray &text);
/// PostgreSQL's output for an array, with or without bounds such as `[0:2]=`.
std::optional<ValueNode> parseArrayTree(std::string_view text, char separator = ',');

} // namespace Tusk
