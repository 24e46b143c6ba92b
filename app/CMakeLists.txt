include(${PROJECT_BINARY_DIR}/known_sources.cmake)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
file(GLOB_RECURSE gui_sources CONFIGURE_DEPENDS gui/*.cpp gui/*.h)
file(GLOB_RECURSE option_sources CONFIGURE_DEPENDS options/*.cpp options/*.h)

# The options that both programs take.
add_library(options STATIC ${option_sources})
target_link_libraries(options PUBLIC core CLI11::CLI11)

add_executable(tuskscope-cli ${cli_sources})
tusk_group_by_folder(tuskscope-cli)
target_link_libraries(tuskscope-cli PRIVATE options)

# Views register themselves, so nothing refers to their object files by name.
add_executable(tuskscope ${gui_sources})
target_link_libraries(tuskscope PRIVATE options $<LINK_LIBRARY:WHOLE_ARCHIVE,ui>)

target_precompile_headers(tuskscope-cli PRIVATE ${TUSK_CORE_HEADERS})
