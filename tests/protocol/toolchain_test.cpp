#include "tests/support/test.h"

namespace Tusk::Testing {

class ToolchainTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    // Fails on GCC 16.2 without -fno-range-for-ext-temps.
    void destroysNoTemporaryThatALoopSkipped()
    {
        static int destroyed = 0;
        struct Counted
        {
            ~Counted() { ++destroyed; }
            bool isSet = true;
        };
        const bool wantsOne = QCoreApplication::arguments().isEmpty();
        for (const bool isSet : QList{wantsOne && Counted().isSet})
            QVERIFY(!isSet);
        QCOMPARE(destroyed, 0);
    }
};

TUSK_TEST(ToolchainTest)

} // namespace Tusk::Testing

#include "toolchain_test.moc"
