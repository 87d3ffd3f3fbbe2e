# Run by cpack on the staged files: Debian compresses man pages, and has its own name for a licence.

if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
file(COPY_FILE ${share}/doc/terrella/LICENSE ${share}/doc/terrella/copyright)
if(EXISTS ${share}/man/man1/terrella.1)
  execute_process(COMMAND gzip -9n ${share}/man/man1/terrella.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
