# Run by cpack on the staged files: Debian compresses man pages, and has its own name for a licence.

if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
file(COPY_FILE ${share}/doc/terrella/LICENSE ${share}/doc/terrella/copyright)
file(APPEND ${share}/doc/terrella/copyright "
libterrella-io, where it is built, holds Draco's decoder. That is copyright the Draco Authors, under
the Apache License 2.0, whose text is in /usr/share/common-licenses/Apache-2.0.
")
if(EXISTS ${share}/man/man1/terrella.1)
  execute_process(COMMAND gzip -9n ${share}/man/man1/terrella.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
