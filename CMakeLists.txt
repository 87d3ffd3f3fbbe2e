cmake_minimum_required(VERSION 3.22)
project(terrella VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A planet from orbit to the centimetre, with instanced props")

option(TERRELLA_VULKAN "Build the renderer" ON)
option(TERRELLA_IO "Build the file readers and writers" ON)
option(TERRELLA_TESTS "Build the tests and examples" OFF)
option(TERRELLA_WERROR "Treat warnings as errors" OFF)
option(TERRELLA_FUZZ "Build the libFuzzer targets; needs Clang and TERRELLA_SANITIZE=address" OFF)
set(TERRELLA_SANITIZE "" CACHE STRING "Empty, address (with undefined behaviour) or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/sanitizers.cmake)
include(cmake/targets.cmake)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# Each library has its own hidden copy of these.
terrella_objects(terrella-base src/base)

terrella_objects(terrella-core src/surface src/terrain src/props src/world)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(src/surface/relief_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
else()
  set_source_files_properties(src/surface/relief_avx2.c PROPERTIES HEADER_FILE_ONLY ON)
endif()
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
target_link_libraries(terrella-core PUBLIC ${MESHOPTIMIZER_LIBRARY})
terrella_library(terrella terrella-core "Terrain, props and queries")

if(TERRELLA_VULKAN)
  find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
  include(cmake/shaders.cmake)
  terrella_objects(terrella-vulkan-objects src/vulkan)
  terrella_shaders(terrella-vulkan-objects)
  target_include_directories(terrella-vulkan-objects SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
  target_link_libraries(terrella-vulkan-objects PUBLIC ${CMAKE_DL_LIBS})
  terrella_library(terrella-vulkan terrella-vulkan-objects "Vulkan renderer")
endif()

if(TERRELLA_IO)
  include(cmake/io.cmake)
endif()

if(TERRELLA_VULKAN AND TERRELLA_IO)
  file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
  add_executable(terrella-cli ${cli_sources})
  terrella_options(terrella-cli)
  pkg_check_modules(TERRELLA_GLFW REQUIRED glfw3)
  list(APPEND TERRELLA_LOADED_LIBRARIES ${pkgcfg_lib_TERRELLA_GLFW_glfw})
  target_include_directories(terrella-cli SYSTEM PRIVATE ${TERRELLA_GLFW_INCLUDE_DIRS})
  target_link_libraries(terrella-cli PRIVATE terrella-vulkan terrella-io PkgConfig::TERRELLA_JANSSON
                        ${CMAKE_DL_LIBS})
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(terrella-cli PROPERTIES OUTPUT_NAME terrella INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS terrella-cli)
endif()

install(DIRECTORY include/terrella TYPE INCLUDE)
install(EXPORT terrella-targets NAMESPACE terrella:: FILE terrella-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/terrella)
install(FILES LICENSE TYPE DOC)

if(TERRELLA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
# Coverage for the fuzzer slows all that has it, so tests/fuzz adds it only where it is needed.
if(TERRELLA_FUZZ)
  enable_testing()
  add_subdirectory(tests/fuzz)
endif()
