# Builds the examples that the installed Terrella has the components for.
cmake_minimum_required(VERSION 3.22)
project(terrella-examples LANGUAGES C)

if(NOT TARGET terrella::terrella)
  find_package(terrella 1.1 REQUIRED COMPONENTS core OPTIONAL_COMPONENTS vulkan io)
endif()

add_executable(vehicle vehicle.c)
target_link_libraries(vehicle PRIVATE terrella::terrella m)

if(TARGET terrella::terrella-vulkan AND TARGET terrella::terrella-io)
  add_executable(picture picture.c)
  target_link_libraries(picture PRIVATE terrella::terrella-vulkan terrella::terrella-io)

  add_executable(own_source own_source.c)
  target_link_libraries(own_source PRIVATE terrella::terrella-vulkan terrella::terrella-io m)

  find_package(Vulkan QUIET)
  if(Vulkan_GLSLC_EXECUTABLE AND TARGET Vulkan::Vulkan)
    add_executable(host host/main.c host/engine.c host/ball.c)
    foreach(shader ball.vert ball.frag)
      add_custom_command(
        OUTPUT ${shader}.inc
        COMMAND ${Vulkan_GLSLC_EXECUTABLE} -mfmt=c ${CMAKE_CURRENT_SOURCE_DIR}/host/${shader} -o ${shader}.inc
        DEPENDS host/${shader} host/ball.glsl)
      target_sources(host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
    endforeach()
    target_include_directories(host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(host PRIVATE terrella::terrella-vulkan terrella::terrella-io Vulkan::Vulkan m)
  endif()

  find_package(glfw3 3.3 QUIET)
  if(TARGET glfw AND TARGET Vulkan::Vulkan)
    add_executable(flight flight/main.c flight/game.c flight/aircraft.c flight/airfield.c flight/model.c
                          flight/window.c host/engine.c)
    target_link_libraries(flight PRIVATE terrella::terrella-vulkan terrella::terrella-io Vulkan::Vulkan glfw m)
  endif()
endif()
