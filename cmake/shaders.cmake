# Compiles each shader into a header, so that the library needs no files at run time. For
# src/vulkan/PART/blur.comp, C includes "vulkan/PART/blur.comp.h" and gets the array `blur_comp`.
find_program(GLSLC glslc REQUIRED)

function(terrella_shaders target)
  set(sources ${PROJECT_SOURCE_DIR}/src)
  set(folder ${PROJECT_BINARY_DIR}/shaders)
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${sources}
       ${sources}/vulkan/*.comp ${sources}/vulkan/*.vert ${sources}/vulkan/*.frag)
  foreach(shader ${shaders})
    get_filename_component(file ${shader} NAME)
    string(MAKE_C_IDENTIFIER ${file} array)
    set(stage "")
    if(file MATCHES "\\.comp$")
      set(stage -DCOMPUTE)
    endif()
    file(CONFIGURE OUTPUT ${folder}/${shader}.h CONTENT
         "#include <stdint.h>\nstatic const uint32_t ${array}[] =\n#include \"${file}.inc\"\n;\n")
    add_custom_command(
      OUTPUT ${folder}/${shader}.inc
      COMMAND ${GLSLC} ${stage} --target-env=vulkan1.2 -O -Werror -mfmt=c -I ${sources}
              -MD -MF ${folder}/${shader}.d ${sources}/${shader} -o ${folder}/${shader}.inc
      DEPENDS ${sources}/${shader}
      DEPFILE ${folder}/${shader}.d
      VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${shader}.inc)
  endforeach()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
