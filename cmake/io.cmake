# The file readers and writers. A library that they open at its first use has its full path appended
# to TERRELLA_LOADED_LIBRARIES, so that the .deb depends on it.
pkg_check_modules(TERRELLA_FORMATS REQUIRED IMPORTED_TARGET libpng libdeflate libjpeg erfa)
pkg_check_modules(TERRELLA_JANSSON REQUIRED IMPORTED_TARGET jansson)
find_library(CSV_LIBRARY csv REQUIRED)
terrella_objects(terrella-io-objects src/io)
target_link_libraries(terrella-io-objects PUBLIC PkgConfig::TERRELLA_FORMATS
                      PkgConfig::TERRELLA_JANSSON ${CSV_LIBRARY} ${MESHOPTIMIZER_LIBRARY})
target_include_directories(terrella-io-objects SYSTEM PUBLIC ${MESHOPTIMIZER_INCLUDE_DIR})

# Each preset's file becomes an array of its name.
file(GLOB presets CONFIGURE_DEPENDS src/io/scenes/presets/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
set(preset_texts "")
foreach(preset ${presets})
  get_filename_component(name ${preset} NAME_WE)
  file(READ ${preset} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND preset_texts "static const char ${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/presets/generated/preset_texts.h CONTENT "${preset_texts}")
target_include_directories(terrella-io-objects SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/presets)

# Draco has no C interface, so it cannot be opened at its first use as the libraries below are. Its
# archive gives the decoder alone, which costs a run nothing until it is called.
find_library(DRACO_LIBRARY NAMES libdraco.a draco REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
add_library(terrella-draco STATIC src/io/models/draco_shim.cpp)
terrella_options(terrella-draco)
target_include_directories(terrella-draco PRIVATE include src)
target_include_directories(terrella-draco SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
target_link_libraries(terrella-draco PRIVATE ${DRACO_LIBRARY})
target_link_libraries(terrella-io-objects PUBLIC terrella-draco)

# From the file that a linker would take, gives the path that ends in its soname, or its DLL's name.
function(terrella_name_to_load library result)
  if(WIN32)
    execute_process(COMMAND ${CMAKE_DLLTOOL} --identify ${library} OUTPUT_VARIABLE dll
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${result} ${dll} PARENT_SCOPE)
    return()
  endif()
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +([^ \n]+)")
    message(FATAL_ERROR "${library} is not a shared library with a soname")
  endif()
  get_filename_component(folder ${library} DIRECTORY)
  set(${result} ${folder}/${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

# Compiles against the pkg-config `module`, whose `library` is opened at its first use. C gets its
# path as NAME_LIBRARY.
macro(terrella_loaded_library name module library)
  pkg_check_modules(TERRELLA_${name} REQUIRED IMPORTED_TARGET ${module})
  find_library(TERRELLA_${name}_FILE ${library} HINTS ${TERRELLA_${name}_LIBRARY_DIRS} REQUIRED)
  terrella_name_to_load(${TERRELLA_${name}_FILE} file_to_load)
  target_compile_definitions(terrella-io-objects PRIVATE ${name}_LIBRARY="${file_to_load}")
  list(APPEND TERRELLA_LOADED_LIBRARIES ${file_to_load})
  target_include_directories(terrella-io-objects SYSTEM PUBLIC ${TERRELLA_${name}_INCLUDE_DIRS})
endmacro()

# GDAL and Assimp bring over a hundred libraries with them, and most runs need none of these.
terrella_loaded_library(GDAL gdal gdal)
terrella_loaded_library(ASSIMP assimp assimp)
terrella_loaded_library(OPENEXR OpenEXR OpenEXRCore)
terrella_loaded_library(GEOS geos geos_c)
terrella_loaded_library(CURL libcurl curl)
terrella_loaded_library(SQLITE sqlite3 sqlite3)

terrella_library(terrella-io terrella-io-objects "Rasters, models, scenes, tables and pictures")
