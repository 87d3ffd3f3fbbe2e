# Builds the examples that the installed Terrella has the components for.
cmake_minimum_required(VERSION 3.22)
project(terrella-examples LANGUAGES C)

if(NOT TARGET terrella::terrella)
  find_package(terrella 1.0 REQUIRED COMPONENTS core OPTIONAL_COMPONENTS vulkan io)
endif()

add_executable(vehicle vehicle.c)
target_link_libraries(vehicle PRIVATE terrella::terrella m)

if(TARGET terrella::terrella-vulkan AND TARGET terrella::terrella-io)
  add_executable(picture picture.c)
  target_link_libraries(picture PRIVATE terrella::terrella-vulkan terrella::terrella-io)

  add_executable(own_source own_source.c)
  target_link_libraries(own_source PRIVATE terrella::terrella-vulkan terrella::terrella-io m)
endif()
