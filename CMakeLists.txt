cmake_minimum_required(VERSION 3.22)
project(terrella VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "A planet from orbit to the centimetre, with instanced props")

include(CMakeDependentOption)
option(TERRELLA_VULKAN "Build the renderer" ON)
option(TERRELLA_IO "Build the file readers and writers" ON)
cmake_dependent_option(TERRELLA_COMMAND "Build the terrella command" ON "TERRELLA_VULKAN;TERRELLA_IO" OFF)
cmake_dependent_option(TERRELLA_PYTHON "Build what the Python package needs; pip sets this" OFF TERRELLA_COMMAND OFF)
option(TERRELLA_TESTS "Build the tests and examples" OFF)
option(TERRELLA_WERROR "Treat warnings as errors" OFF)
option(TERRELLA_FUZZ "Build the libFuzzer targets; needs Clang and TERRELLA_SANITIZE=address" OFF)
set(TERRELLA_SANITIZE "" CACHE STRING "Empty, address (with undefined behaviour) or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/sanitizers.cmake)
# For one small file, which catches meshoptimizer's exceptions. The sanitizers choose its compiler.
enable_language(CXX)
include(cmake/targets.cmake)
find_package(Threads REQUIRED)

# The full paths of libraries that are opened with dlopen, which the .deb must depend on.
set(TERRELLA_LOADED_LIBRARIES "")

# Each library, and the command, has its own hidden copy of these.
terrella_objects(terrella-base src/base)
target_link_libraries(terrella-base PUBLIC ${CMAKE_DL_LIBS})

terrella_objects(terrella-core src/layers src/rivers src/surface src/terrain src/props src/rays src/sky src/world src/lidar)
file(GLOB_RECURSE avx2_sources CONFIGURE_DEPENDS src/*_avx2.c)
file(GLOB_RECURSE avx512_sources CONFIGURE_DEPENDS src/*_avx512.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(${avx512_sources} PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512vl")
else()
  set_source_files_properties(${avx2_sources} ${avx512_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
find_path(MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)
target_include_directories(terrella-core SYSTEM PUBLIC ${MESHOPTIMIZER_INCLUDE_DIR})
target_sources(terrella-core PRIVATE src/props/meshopt_shim.cpp)
target_link_libraries(terrella-core PUBLIC ${MESHOPTIMIZER_LIBRARY})
terrella_library(terrella terrella-core "Terrain, props and queries")

if(TERRELLA_VULKAN)
  find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
  include(cmake/shaders.cmake)
  terrella_objects(terrella-vulkan-objects src/vulkan)
  terrella_shaders(terrella-vulkan-objects)
  target_include_directories(terrella-vulkan-objects SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
  terrella_library(terrella-vulkan terrella-vulkan-objects "Vulkan renderer")
endif()

if(TERRELLA_IO)
  find_package(PkgConfig REQUIRED)
  include(cmake/io.cmake)
endif()

if(TERRELLA_COMMAND)
  include(cmake/command.cmake)
endif()

# The tests build its C for the warnings and the lint.
if(TERRELLA_PYTHON OR (TERRELLA_TESTS AND TERRELLA_COMMAND))
  include(cmake/python.cmake)
endif()

include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/deb.cmake)
endif()

if(TERRELLA_TESTS)
  if(NOT TERRELLA_COMMAND)
    message(FATAL_ERROR "TERRELLA_TESTS needs TERRELLA_VULKAN, TERRELLA_IO and TERRELLA_COMMAND")
  endif()
  enable_testing()
  add_subdirectory(tests)
  include(cmake/drivers.cmake)
endif()
# Coverage for the fuzzer slows all that has it, so tests/fuzz adds it only where it is needed.
if(TERRELLA_FUZZ)
  enable_testing()
  add_subdirectory(tests/fuzz)
  # Its sources are listed already, and clang-tidy would read each twice.
  set_target_properties(fuzz-readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
