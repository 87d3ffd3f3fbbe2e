# Compiles the shaders into a header, so that the library needs no files at run time.
find_program(GLSLC glslc REQUIRED)

function(terrella_shaders target)
  set(folder ${PROJECT_BINARY_DIR}/shaders)
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS src/vulkan/*.comp src/vulkan/*.vert src/vulkan/*.frag)
  set(header "#include <stdint.h>\n")
  foreach(shader ${shaders})
    get_filename_component(file ${shader} NAME)
    string(REPLACE . _ name ${file})
    set(stage "")
    if(file MATCHES "\\.comp$")
      set(stage -DCOMPUTE)
    endif()
    add_custom_command(
      OUTPUT ${folder}/${name}.inc
      COMMAND ${GLSLC} ${stage} --target-env=vulkan1.2 -O -Werror -mfmt=c -I ${PROJECT_SOURCE_DIR}/src
              -MD -MF ${folder}/${name}.d ${shader} -o ${folder}/${name}.inc
      DEPENDS ${shader}
      DEPFILE ${folder}/${name}.d
      VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.inc)
    string(APPEND header "static const uint32_t ${name}[] =\n#include \"${name}.inc\"\n;\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/shaders.h CONTENT "${header}")
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
