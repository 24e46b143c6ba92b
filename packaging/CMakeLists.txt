foreach(program tuskscope tuskscope-cli)
    add_custom_command(OUTPUT ${program}.1 DEPENDS ${program} make-man-page man-page-end.roff VERBATIM
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man-page $<TARGET_FILE:${program}> ${program}.1)
    install(TARGETS ${program})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${program})
endforeach()
add_custom_target(man-pages ALL DEPENDS tuskscope.1 tuskscope-cli.1)

install(FILES tuskscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES app.tuskscope.Tuskscope.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES mime-type.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages RENAME tuskscope.xml)
install(FILES ../resources/icons/tuskscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(DIRECTORY ../docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tuskscope/manual)
