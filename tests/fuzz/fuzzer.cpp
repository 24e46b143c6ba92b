// The libFuzzer target. TUSKSCOPE_FUZZ_PARSER names one of parserChecks(); scripts/fuzz runs it.

#include "tests/parsers/parser_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    static const auto check = Tusk::Testing::parserChecks().value(qEnvironmentVariable("TUSKSCOPE_FUZZ_PARSER"));
    const QString failure = check ? check({data, size}) : "no parser of that name";
    if (!failure.isEmpty())
        qFatal("%s", qUtf8Printable(failure));
    return 0;
}
