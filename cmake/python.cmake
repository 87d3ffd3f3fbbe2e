# What the Python package holds besides its own code. pyproject.toml installs this component alone.

find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
file(GLOB glue_sources CONFIGURE_DEPENDS python/glue/*.c)
add_library(terrella-python SHARED ${glue_sources} src/vulkan/gpu/cuda_driver.c)
terrella_options(terrella-python)
target_include_directories(terrella-python PRIVATE python)
target_include_directories(terrella-python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(terrella-python PRIVATE terrella-base terrella-vulkan terrella-io)
# The package opens only this library, and finds the others' functions through it.
target_link_options(terrella-python PRIVATE LINKER:--no-as-needed
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
terrella_library_path(terrella-python "$ORIGIN")

if(TERRELLA_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(package ${PROJECT_BINARY_DIR}/python-package)
  file(GLOB headers CONFIGURE_DEPENDS include/terrella/*.h python/glue/glue.h)
  add_custom_command(
    OUTPUT ${package}/_bindings.py
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/python/bundle.py ${package}/lib
            $<TARGET_SONAME_FILE:terrella> $<TARGET_SONAME_FILE:terrella-vulkan>
            $<TARGET_SONAME_FILE:terrella-io> $<TARGET_FILE:terrella-python> $<TARGET_FILE:terrella-cli>
    COMMAND ${CMAKE_COMMAND} -E rm -f ${package}/_bindings.py
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/python/write_bindings.py ${CMAKE_C_COMPILER}
            ${package}/_bindings.py
    DEPENDS terrella terrella-vulkan terrella-io terrella-python terrella-cli ${headers}
            python/bundle.py python/write_bindings.py
    VERBATIM)
  add_custom_target(terrella-python-package ALL DEPENDS ${package}/_bindings.py)
  install(DIRECTORY ${package}/ DESTINATION terrella USE_SOURCE_PERMISSIONS COMPONENT python
          EXCLUDE_FROM_ALL)
endif()
