# Compiles each shader into a header, so that the library needs no files at run time. For
# src/vulkan/PART/blur.comp, C includes "vulkan/PART/blur.comp.h" and gets the array `blur_comp`.
find_program(GLSLC glslc REQUIRED)

# These large ones are compiled a second time, with PLAIN defined, into NAME.plain.h. See
# `plain_compute` in src/vulkan/gpu/pipelines.h.
set(TERRELLA_PLAIN_SHADERS
    vulkan/ground/realize.comp vulkan/picture/shade.comp vulkan/raster/raster_large.comp)

# Any further arguments go to glslc.
function(terrella_shader target shader name)
  set(sources ${PROJECT_SOURCE_DIR}/src)
  set(output ${PROJECT_BINARY_DIR}/shaders/${name})
  get_filename_component(file ${name} NAME)
  string(MAKE_C_IDENTIFIER ${file} array)
  set(stage "")
  if(shader MATCHES "\\.comp$")
    set(stage -DCOMPUTE)
  endif()
  file(CONFIGURE OUTPUT ${output}.h CONTENT
       "#include <stdint.h>\nstatic const uint32_t ${array}[] =\n#include \"${file}.inc\"\n;\n")
  add_custom_command(
    OUTPUT ${output}.inc
    COMMAND ${GLSLC} ${stage} ${ARGN} --target-env=vulkan1.2 -O -Werror -mfmt=c -I ${sources}
            -MD -MF ${output}.d ${sources}/${shader} -o ${output}.inc
    DEPENDS ${sources}/${shader}
    DEPFILE ${output}.d
    VERBATIM)
  target_sources(${target} PRIVATE ${output}.inc)
endfunction()

function(terrella_shaders target)
  set(sources ${PROJECT_SOURCE_DIR}/src)
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${sources}
       ${sources}/vulkan/*.comp ${sources}/vulkan/*.vert ${sources}/vulkan/*.frag)
  foreach(shader ${shaders})
    terrella_shader(${target} ${shader} ${shader})
  endforeach()
  foreach(shader ${TERRELLA_PLAIN_SHADERS})
    terrella_shader(${target} ${shader} ${shader}.plain -DPLAIN)
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/shaders)
endfunction()
