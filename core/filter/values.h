#pragma once

#include "core/filter/filter.h"
#include "core/filter/syntax.h"

namespace Tusk {

/// Reads what `test` compares its field with. A value that the field can never have is a mistake.
std::expected<std::shared_ptr<FilterValues>, FilterMistake>
readFilterValues(const FilterNode &test, const QList<FilterToken> &tokens, const QTimeZone &zone);

QStringList eventKindNames();
/// " Did you mean X?", or nothing.
QString suggestion(const QString &word, const QStringList &candidates);

} // namespace Tusk
