# How every target is compiled, and how a library is made and installed.

function(terrella_runtime target)
  if(WIN32)
    # With GCC's own libraries inside it, a DLL needs only those of Windows.
    target_link_options(${target} PRIVATE -static)
  else()
    target_link_libraries(${target} PRIVATE Threads::Threads m)
  endif()
endfunction()

function(terrella_options target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                        CXX_STANDARD 11 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
                        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE TERRELLA_VERSION="${PROJECT_VERSION}")
  # Without contraction, heights and scatter have the same bits with every compiler.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -ffp-contract=off -fno-math-errno
                         $<$<BOOL:${TERRELLA_WERROR}>:-Werror>)
  # A project that fetches this one and names no build type would get it too slow to use.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
  if(WIN32)
    # GCC spills AVX registers as if Windows aligned the stack for them, which it does not.
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
    # MinGW's isnan and isfinite raise this for every double.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
    # For gmtime_r.
    target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L)
  endif()
  terrella_runtime(${target})
  target_sources(${target} PRIVATE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${TERRELLA_SANITIZER_HOOKS}>)
endfunction()

function(terrella_objects target)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} OBJECT ${sources})
  terrella_options(${target})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Where a program or library looks for Terrella's libraries. A path that CMake is to rewrite on
# installing ends in an empty entry, which would load libraries from the working folder; so the build
# uses the installed path, unless another project may have moved the outputs apart.
function(terrella_library_path target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${ARGN}" INSTALL_RPATH_USE_LINK_PATH ON
                        BUILD_WITH_INSTALL_RPATH ${PROJECT_IS_TOP_LEVEL})
endfunction()

function(terrella_library name objects description)
  add_library(${name} SHARED ${TERRELLA_SANITIZER_HOOKS})
  add_library(terrella::${name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE ${objects} terrella-base)
  terrella_runtime(${name})
  if(WIN32)
    target_compile_definitions(${objects} PRIVATE TRL_EXPORTING)
    set_target_properties(${name} PROPERTIES PREFIX "")
  else()
    target_link_options(${name} PRIVATE LINKER:--as-needed
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  endif()
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  terrella_library_path(${name} "$ORIGIN")
  if(NOT name STREQUAL terrella)
    target_link_libraries(${name} PUBLIC terrella)
    set(requires "terrella = ${PROJECT_VERSION}")
  endif()
  install(TARGETS ${name} EXPORT terrella-targets)

  # The file finds its prefix from its own place, so an installation can be moved.
  file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
