# The tests that run under Wine: those of the core, and of what only Windows has.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
get_filename_component(tests ${CMAKE_CURRENT_SOURCE_DIR} DIRECTORY)

set(support check.c ledger.c pictures.c stacks.c stand_in.c worlds.c)
list(TRANSFORM support PREPEND ${tests}/support/)
add_library(test-support STATIC ${support})
terrella_options(test-support)
target_link_libraries(test-support PUBLIC terrella-base terrella-core terrella-vulkan-objects
                      terrella-io-objects PkgConfig::CMOCKA pthread)
target_include_directories(test-support PUBLIC ${tests})
target_compile_definitions(test-support PUBLIC TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
# A program that MSVC links has no more stack than this.
target_link_options(test-support INTERFACE LINKER:--stack=0x100000)

set(folders base layers lidar props rays surface terrain windows world)
list(TRANSFORM folders REPLACE ".+" "${tests}/\\0/*_test.c")
file(GLOB sources CONFIGURE_DEPENDS ${folders})
# These need Linux's own calls, a shell or GDAL.
list(FILTER sources EXCLUDE REGEX "/(base/system|base/host_threads|surface/body|surface/pyramid)_test")
foreach(source ${sources})
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)_test\\.c$" "\\1-\\2" name ${source})
  add_executable(${name} ${source})
  terrella_options(${name})
  target_link_libraries(${name} PRIVATE test-support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_test(NAME beside-linux COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/beside_linux.sh ${PROJECT_BINARY_DIR})
