include(${PROJECT_BINARY_DIR}/known_sources.cmake)
find_package(Qt6 REQUIRED COMPONENTS Test)

# One program holds every test class; CTest runs each class as a process of its own.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/tests/fuzz/")
add_executable(tuskscope-tests ${sources})
tusk_group_by_folder(tuskscope-tests)
target_link_libraries(tuskscope-tests PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,ui> Qt6::Test)
target_precompile_headers(tuskscope-tests PRIVATE ${TUSK_CORE_HEADERS} ${TUSK_WIDGET_HEADERS} <QTest> <QProcess>)
target_compile_options(tuskscope-tests PRIVATE -O0) # Tests take longer to optimise than to run.
add_dependencies(tuskscope-tests tuskscope tuskscope-cli)
file(CREATE_LINK ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/source SYMBOLIC)

list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME label)
    add_test(NAME ${name} COMMAND tuskscope-tests ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900)
endforeach()

add_executable(tuskscope-fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cpp parsers/parser_checks.cpp)
target_link_libraries(tuskscope-fuzzer PRIVATE core -fsanitize=fuzzer)
