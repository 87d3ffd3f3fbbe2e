# find_package(terrella [VERSION] [COMPONENTS core vulkan io])
#
# Gives terrella::terrella and, where they were built, terrella::terrella-vulkan and
# terrella::terrella-io. No other package is looked for: the libraries link or load what they need.

# Found through the link from /lib to /usr/lib, the targets would look for headers in /include.
get_filename_component(_terrella_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_terrella_folder}/terrella-targets.cmake")

set(terrella_core_FOUND TRUE)
foreach(_terrella_part vulkan io)
  set(terrella_${_terrella_part}_FOUND FALSE)
  if(TARGET terrella::terrella-${_terrella_part})
    set(terrella_${_terrella_part}_FOUND TRUE)
  endif()
endforeach()

foreach(_terrella_part IN LISTS terrella_FIND_COMPONENTS)
  if(terrella_FIND_REQUIRED_${_terrella_part} AND NOT terrella_${_terrella_part}_FOUND)
    set(terrella_FOUND FALSE)
    set(terrella_NOT_FOUND_MESSAGE
        "This Terrella has no component '${_terrella_part}'. A full build has core, vulkan and io.")
  endif()
endforeach()
