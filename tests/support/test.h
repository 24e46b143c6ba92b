#pragma once

#include "protocol/base/lsn.h"

#include <QTest>

#include <source_location>
#include <stdexcept>

namespace Tusk::Testing {

using Factory = std::unique_ptr<QObject> (*)();
bool registerTest(const char *file, Factory create);

/// The value of a Result that a test's set-up relies on. A failure ends the test with the error's text.
template <typename T>
T must(Result<T> result, std::source_location where = std::source_location::current())
{
    if (!result) {
        QTest::qFail(qPrintable(result.error().toString()), where.file_name(), int(where.line()));
        throw std::runtime_error(result.error().message.toStdString());
    }
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

/// The error's full text, or "no error".
template <typename T>
QString errorText(const Result<T> &result)
{
    return result ? QString("no error") : result.error().toString();
}

/// A path in the source tree.
QString sourcePath(const QString &relative);

} // namespace Tusk::Testing

/// Makes the class the test named after this file. Follow it with `#include "NAME_test.moc"`.
#define TUSK_TEST(Class)                                                                                               \
    const bool registered##Class = ::Tusk::Testing::registerTest(                                                      \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const auto &wholeText = QString(text);                                                                         \
        QVERIFY2(wholeText.contains(part), qPrintable(QString("no \"%1\" in: %2").arg(QString(part), wholeText)));     \
    } while (false)

namespace Tusk {
inline char *toString(const Lsn &lsn)
{
    return QTest::toString(lsn.toString());
}
} // namespace Tusk
