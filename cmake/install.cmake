# What is installed beside the libraries and the command.

install(DIRECTORY include/terrella TYPE INCLUDE)
set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/terrella)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${manual})
install(DIRECTORY docs examples DESTINATION ${manual} PATTERN __pycache__ EXCLUDE PATTERN make EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(terrella-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/terrella-config.cmake ${PROJECT_BINARY_DIR}/terrella-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/terrella)
install(EXPORT terrella-targets NAMESPACE terrella:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/terrella)
