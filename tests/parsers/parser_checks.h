#pragma once

#include <QMap>
#include <QString>

#include <string_view>

namespace Tusk::Testing {

/// Feeds any bytes to one of our parsers, and returns the property that failed to hold; empty if all did.
using ParserCheck = QString (*)(std::string_view input);

/// By name. The property tests and the fuzzer share them. A plugin's input is its messages, each after a two-byte size.
const QMap<QString, ParserCheck> &parserChecks();

} // namespace Tusk::Testing
