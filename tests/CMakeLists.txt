# Each tests/FOLDER/NAME_test.c is one cmocka program. They link the libraries' objects, so that
# they can reach inside.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# One archive, from which a program takes only what it uses.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support})
terrella_options(test-support)
target_link_libraries(test-support PUBLIC terrella-base terrella-core terrella-vulkan-objects
                      terrella-io-objects PkgConfig::TERRELLA_GDAL PkgConfig::CMOCKA)
target_include_directories(test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set(TERRELLA_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Real rasters and models; tests that need them are skipped where they are absent")
target_compile_definitions(test-support PUBLIC TEST_DATA="${TERRELLA_TEST_DATA}"
                           TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}"
                           TEST_COMMAND="${PROJECT_BINARY_DIR}/terrella")
# See support/specialised.c.
target_compile_definitions(test-support PRIVATE TEST_SHADER_CACHE="${PROJECT_BINARY_DIR}/specialised")
target_link_options(test-support INTERFACE LINKER:--wrap=pipelines_start,--wrap=pipelines_get)

# stages.sh picks tests by these labels. It runs the slow ones only under AddressSanitizer, but for
# those that judge what shaders compute: it sees nothing of that, and others run the same host code.
set(shaders "^vulkan-(distance|ground|hapke|layers|light|materials|night|precision|reference|shadow_accuracy|shadows)$")
set(slow "^(vulkan-|cli-|io-(network|scene)$|terrain-(bounds|morph)$|world-memory$)")
set(workers "^(base-|world-threads$|world-cameras$|terrain-select$|props-(builtin|movers|scatter)$|io-(raster|tiles)$)")
add_custom_target(worker-tests)

function(terrella_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  if(name MATCHES "${workers}")
    set_property(TEST ${name} APPEND PROPERTY LABELS workers)
    add_dependencies(worker-tests ${name})
  endif()
  if(name MATCHES "${shaders}")
    set_property(TEST ${name} APPEND PROPERTY LABELS shaders)
  elseif(name MATCHES "${slow}")
    set_property(TEST ${name} APPEND PROPERTY LABELS slow)
  endif()
  # The software driver's new memory is then NaN, which shows a shader that reads it unwritten.
  if(name MATCHES "^vulkan-(night|reference)$")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT MALLOC_PERTURB_=1)
  endif()
  # On tiny pictures the driver takes longer to optimise a shader than to run it. The reference
  # pictures keep its optimiser, as users do, and so do layers, whose shader runs long.
  if(NOT name MATCHES "^vulkan-(reference|layers)$")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt)
  endif()
  # The slow ones start first, so that no core waits for one at the end.
  if(name MATCHES "${slow}|^manual$|^package-")
    set_property(TEST ${name} PROPERTY COST 10)
  endif()
  if(name MATCHES "^(package-python|vulkan-(tiles|group|layers))$")
    set_property(TEST ${name} PROPERTY COST 20)
  endif()
endfunction()

file(GLOB tests CONFIGURE_DEPENDS */*_test.c)
list(FILTER tests EXCLUDE REGEX "/windows/[^/]+$")
foreach(source ${tests})
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)_test\\.c$" "\\1-\\2" name ${source})
  add_executable(${name} ${source})
  terrella_options(${name})
  target_link_libraries(${name} PRIVATE test-support)
  target_link_options(${name} PRIVATE LINKER:--as-needed -fuse-ld=lld)
  terrella_test(${name} ${name})
endforeach()
target_sources(cli-console PRIVATE ../cli/common/console.c)
target_include_directories(cli-console PRIVATE ../cli)

# Without -noreset, the server refuses the viewer while it starts again after each of xdotool's calls.
terrella_test(cli-view xvfb-run -a -s "-screen 0 1280x1024x24 -noreset"
  ${CMAKE_CURRENT_SOURCE_DIR}/cli/view.sh $<TARGET_FILE:terrella-cli>)

# These gain nothing from a sanitizer, and outsiders' programs cannot load instrumented libraries.
if(NOT TERRELLA_SANITIZE)
  terrella_test(shader-layouts ${CMAKE_CURRENT_SOURCE_DIR}/vulkan/layouts.sh)
  terrella_test(example-pass ${CMAKE_CURRENT_SOURCE_DIR}/vulkan/example_pass.sh ${PROJECT_BINARY_DIR})
  foreach(name api core deb dev git installed old_programs python)
    terrella_test(package-${name} ${CMAKE_CURRENT_SOURCE_DIR}/package/${name}.sh ${PROJECT_BINARY_DIR})
  endforeach()
  find_program(test_python python3 HINTS ${PROJECT_SOURCE_DIR}/build/python/bin NO_CACHE)
  terrella_test(opencv ${test_python} ${CMAKE_CURRENT_SOURCE_DIR}/cli/opencv_test.py ${PROJECT_BINARY_DIR})
  terrella_test(schema ${test_python} ${CMAKE_CURRENT_SOURCE_DIR}/cli/schema_test.py ${PROJECT_BINARY_DIR})
  terrella_test(manual ${CMAKE_CURRENT_SOURCE_DIR}/manual/check.py ${PROJECT_BINARY_DIR})
endif()

# The examples are built here for the warnings and the lint; package/deb.sh runs them.
add_subdirectory(../examples examples)
get_directory_property(examples DIRECTORY ../examples BUILDSYSTEM_TARGETS)
foreach(example ${examples})
  get_target_property(type ${example} TYPE)
  if(type STREQUAL EXECUTABLE)
    terrella_options(${example})
  endif()
endforeach()
