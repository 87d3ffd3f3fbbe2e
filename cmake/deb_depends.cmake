# Run by cpack: depends on the package of each library that is opened by its path, at the version
# that it was built against or later.

if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

foreach(library ${CPACK_TERRELLA_LOADED_LIBRARIES})
  file(REAL_PATH ${library} library)
  execute_process(COMMAND dpkg-query --search ${library} OUTPUT_VARIABLE owner)
  if(NOT owner MATCHES "^([^ ]+): ")
    message(FATAL_ERROR "No Debian package holds ${library}, so the .deb cannot depend on it")
  endif()
  execute_process(COMMAND dpkg-query --show [[--showformat=${Package} (>= ${source:Upstream-Version})]]
                          ${CMAKE_MATCH_1} OUTPUT_VARIABLE dependency COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND CPACK_TERRELLA_DEPENDS "${dependency}")
endforeach()
list(JOIN CPACK_TERRELLA_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
