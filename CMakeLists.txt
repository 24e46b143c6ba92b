cmake_minimum_required(VERSION 4.4)
project(Tuskscope VERSION 0.1.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Tuskscope needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                        "Set CXX to a newer one and delete ${PROJECT_BINARY_DIR}.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and scanning turns unity builds off.
set(CMAKE_AUTOMOC ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(CTest)
include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

tusk_add_layer(platform LINKS Qt6::Core Qt6::DBus)
tusk_add_layer(protocol BELOW platform LINKS Qt6::Network OpenSSL::SSL ICU::uc)
tusk_add_layer(core BELOW protocol platform
    LINKS Qt6::Concurrent Qt6::Sql qt6keychain PkgConfig::zstd PkgConfig::xxhash PkgConfig::re2 PkgConfig::yaml
          PkgConfig::httplib simdjson::simdjson ${PG_QUERY_LIBRARY})
tusk_add_layer(ui BELOW core protocol platform
    LINKS Qt6::Widgets Qt6::Charts Qt6::Svg ${QSCINTILLA_LIBRARY})
# Searched last: the folder may also hold the headers of another Qt.
target_compile_options(ui PUBLIC -idirafter${QSCINTILLA_INCLUDE_DIR})

target_precompile_headers(core PRIVATE ${TUSK_CORE_HEADERS})
target_precompile_headers(protocol PRIVATE ${TUSK_CORE_HEADERS})
target_precompile_headers(ui PRIVATE ${TUSK_CORE_HEADERS} ${TUSK_WIDGET_HEADERS})

file(GLOB_RECURSE resource_files CONFIGURE_DEPENDS resources/icons/*.svg resources/theme/*)
qt_add_resources(ui ui_resources PREFIX / BASE resources FILES ${resource_files} OUTPUT_TARGETS resource_targets)
file(GLOB demo_files CONFIGURE_DEPENDS resources/demo/*.sql)
qt_add_resources(core demo_resources PREFIX / BASE resources FILES ${demo_files} OUTPUT_TARGETS demo_targets)

add_subdirectory(app)
add_subdirectory(packaging)
if(BUILD_TESTING)
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
