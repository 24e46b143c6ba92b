# Each file in tools/ is a program that a benchmark runs. They are built on request: --target bench-tools.
add_custom_target(bench-tools)
file(GLOB sources CONFIGURE_DEPENDS tools/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} PRIVATE options $<LINK_LIBRARY:WHOLE_ARCHIVE,ui>)
    add_dependencies(bench-tools ${name})
endforeach()
