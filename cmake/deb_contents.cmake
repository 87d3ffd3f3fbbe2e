# Run by cpack on the staged files, to lay them out as Debian's policy asks.

if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(share ${prefix}/share)
file(COPY_FILE ${share}/doc/terrella/LICENSE ${share}/doc/terrella/copyright)
file(APPEND ${share}/doc/terrella/copyright "
libterrella-io, where it is built, holds Draco's decoder. That is copyright the Draco Authors, under
the Apache License 2.0, whose text is in /usr/share/common-licenses/Apache-2.0.
")
if(EXISTS ${share}/man/man1/terrella.1)
  execute_process(COMMAND gzip -9n ${share}/man/man1/terrella.1 COMMAND_ERROR_IS_FATAL ANY)
endif()

# Debian's tools read a changelog of its own format.
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(maintainer "${CPACK_PACKAGE_CONTACT}")
if(NOT maintainer MATCHES "<.*>$")
  string(APPEND maintainer " <>")
endif()
file(WRITE ${share}/doc/terrella/changelog "terrella (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * CHANGELOG.md, in this folder, lists the changes.

 -- ${maintainer}  ${date}
")
execute_process(COMMAND gzip -9n ${share}/doc/terrella/changelog COMMAND_ERROR_IS_FATAL ANY)

# A cross-compiler's pkg-config looks only in its architecture's folder. The files find the rest from
# their own place, which is then a level deeper.
if(CPACK_TERRELLA_LIBDIR STREQUAL lib AND CPACK_TERRELLA_MULTIARCH)
  file(GLOB modules RELATIVE ${prefix}/lib ${prefix}/lib/pkgconfig/*.pc)
  foreach(module ${modules})
    file(READ ${prefix}/lib/${module} text)
    string(REPLACE [[${pcfiledir}/]] [[${pcfiledir}/../]] text "${text}")
    file(WRITE ${prefix}/lib/${CPACK_TERRELLA_MULTIARCH}/${module} "${text}")
  endforeach()
  file(REMOVE_RECURSE ${prefix}/lib/pkgconfig)
endif()

file(WRITE ${share}/lintian/overrides/terrella
"# One file installs the command, the libraries and their headers. Debian's archive would split them.
terrella: package-name-doesnt-match-sonames *
terrella: link-to-shared-library-in-wrong-package *
")

# What was written here has the permissions of the user's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX ${prefix} COMMAND_ERROR_IS_FATAL ANY)
