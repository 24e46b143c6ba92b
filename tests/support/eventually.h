#pragma once

#include <QTest>

// For conditions that take a server's work, on a machine that may be busy.
#define EVENTUALLY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 60'000)
#define EVENTUALLY_COMPARE(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, 60'000)
#define EVENTUALLY_CONTAINS(text, part)                                                                                \
    QTRY_VERIFY2_WITH_TIMEOUT(QString(text).contains(part), qPrintable(text), 60'000)
