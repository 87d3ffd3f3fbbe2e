# Run by cpack on the finished package. CPack always adds scripts that call ldconfig, but Debian
# wants dpkg to do that, through the trigger that deb.cmake declares.

if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(dpkg-deb --control ${CPACK_PACKAGE_FILES} members)
file(REMOVE ${CPACK_TOPLEVEL_DIRECTORY}/members/postinst ${CPACK_TOPLEVEL_DIRECTORY}/members/postrm)
run(tar --create --gzip --file control.tar.gz --owner=root:0 --group=root:0 --sort=name --directory members .)
run(ar rD ${CPACK_PACKAGE_FILES} control.tar.gz)
