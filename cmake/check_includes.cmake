# Fails when a file under FOLDER includes a header of a layer that ALLOWED does not match.
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include \"[a-z]+/")
    list(FILTER includes EXCLUDE REGEX "^#include \"(${ALLOWED})/")
    if(includes)
        message(FATAL_ERROR "${source} depends on a layer above it: ${includes}")
    endif()
endforeach()
