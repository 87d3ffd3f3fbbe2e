# The Debian package that cpack makes.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Terrella authors" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "renderer of whole planets, from orbit to the centimetre")
set(CPACK_PACKAGE_DESCRIPTION
    "Terrella draws real or invented ground, with millions of trees and rocks on it,
and says exactly where the ground is. This package holds the C libraries, their
headers and the manual, and in a full build the terrella command.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_contents.cmake)
set(CPACK_TERRELLA_LIBDIR ${CMAKE_INSTALL_LIBDIR})
set(CPACK_TERRELLA_MULTIARCH ${CMAKE_LIBRARY_ARCHITECTURE})

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/deb/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/deb/triggers)
set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_control.cmake)

# dpkg-shlibdeps finds what is linked, but not what is opened with dlopen.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/deb_depends.cmake)
set(CPACK_TERRELLA_LOADED_LIBRARIES ${TERRELLA_LOADED_LIBRARIES})

# These are opened by soname, so any package that gives one will do.
if(TERRELLA_VULKAN)
  list(APPEND CPACK_TERRELLA_DEPENDS "libvulkan1 (>= 1.3)" "mesa-vulkan-drivers | vulkan-icd")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvulkan-dev, vulkan-validationlayers, ffmpeg, proj-data")
endif()
if(TERRELLA_COMMAND)
  list(APPEND CPACK_TERRELLA_DEPENDS "libglfw3 (>= 3.3) | libglfw3-wayland (>= 3.3)")
endif()

include(CPack)
