option(TUSK_WERROR "Treat compiler warnings as errors" OFF)

# Designated initializers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${TUSK_WERROR}>:-Werror>)
# GCC 16.2 destroys a temporary that && or || skipped in the range of a for loop, if it extends such lifetimes.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-range-for-ext-temps>)
add_compile_definitions(QT_NO_KEYWORDS TUSK_VERSION="${PROJECT_VERSION}")
add_link_options(LINKER:--as-needed)
include_directories(${PROJECT_SOURCE_DIR})

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    # These settings let ccache serve files that use a precompiled header, from any checkout.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_INODECACHE=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE_PROGRAM})
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endif()

find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM)
    set(CMAKE_LINKER_TYPE MOLD)
endif()

set(TUSK_CORE_HEADERS <QCoreApplication> <QDateTime> <QDeadlineTimer> <QDir> <QElapsedTimer> <QFuture> <QHash>
    <QJsonArray> <QJsonDocument> <QJsonObject> <QMap> <QRegularExpression> <QThread> <QTimer> <algorithm>
    <expected> <functional> <map> <memory> <mutex> <optional> <unordered_map> <vector>)
set(TUSK_WIDGET_HEADERS <QAction> <QApplication> <QBoxLayout> <QCheckBox> <QComboBox> <QDialog> <QFormLayout>
    <QHeaderView> <QLabel> <QLineEdit> <QMainWindow> <QMenu> <QPainter> <QPlainTextEdit> <QPushButton> <QSplitter>
    <QStackedWidget> <QStyledItemDelegate> <QTabWidget> <QTableView> <QToolButton> <QTreeWidget>)

# AUTOMOC looks again only when a file that it knows has changed, so give it one that lists all the others.
file(GLOB_RECURSE known_sources RELATIVE ${PROJECT_SOURCE_DIR} app/* core/* protocol/* tests/* ui/*)
file(CONFIGURE OUTPUT known_sources.cmake CONTENT "# ${known_sources}" @ONLY)
include(${PROJECT_BINARY_DIR}/known_sources.cmake)

# With CMAKE_UNITY_BUILD, compiles each folder of the target as one unit: most of a file's time goes into Qt's templates.
function(tusk_group_by_folder target)
    set_property(TARGET ${target} PROPERTY UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endforeach()
endfunction()

# A layer is every source file under its folder. It may include only its own headers and those of the layers BELOW.
function(tusk_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "BELOW;LINKS")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.h)
    add_library(${name} STATIC ${sources})
    tusk_group_by_folder(${name})
    target_link_libraries(${name} PUBLIC ${layer_BELOW} ${layer_LINKS})

    string(JOIN "|" allowed ${name} ${layer_BELOW})
    add_custom_command(OUTPUT ${name}.layer-checked DEPENDS ${sources} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${name} -DALLOWED=${allowed}
                -P ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
        COMMAND ${CMAKE_COMMAND} -E touch ${name}.layer-checked)
    add_custom_target(${name}_layer_check ALL DEPENDS ${name}.layer-checked)
endfunction()
