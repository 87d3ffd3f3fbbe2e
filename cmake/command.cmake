# The terrella command and its man page.

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(terrella-cli ${cli_sources})
set_target_properties(terrella-cli PROPERTIES OUTPUT_NAME terrella)
terrella_options(terrella-cli)
target_include_directories(terrella-cli PRIVATE cli)
target_link_libraries(terrella-cli PRIVATE terrella-base terrella-vulkan terrella-io
                      PkgConfig::TERRELLA_JANSSON)

# The viewer opens GLFW when it starts.
pkg_check_modules(TERRELLA_GLFW REQUIRED glfw3)
target_include_directories(terrella-cli SYSTEM PRIVATE ${TERRELLA_GLFW_INCLUDE_DIRS})

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
terrella_library_path(terrella-cli "$ORIGIN" "$ORIGIN/${bin_to_lib}")
install(TARGETS terrella-cli)

if(NOT CMAKE_CROSSCOMPILING)
  set(page ${PROJECT_BINARY_DIR}/terrella.1)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -DTERRELLA=$<TARGET_FILE:terrella-cli> -DOUTPUT=${page}
            -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_LIST_DIR}/man_page.cmake
    DEPENDS terrella-cli ${CMAKE_CURRENT_LIST_DIR}/man_page.cmake ${CMAKE_CURRENT_LIST_DIR}/terrella.1.in
    VERBATIM)
  add_custom_target(terrella-man-page ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
