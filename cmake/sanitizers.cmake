# Instruments every target of this project as TERRELLA_SANITIZE and TERRELLA_FUZZ ask.

if(TERRELLA_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
elseif(TERRELLA_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(TERRELLA_SANITIZE)
  message(FATAL_ERROR "TERRELLA_SANITIZE is '${TERRELLA_SANITIZE}'; it must be empty, address or thread")
endif()

if(TERRELLA_SANITIZE)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -g1)
  add_link_options(${sanitizers})
endif()

if(TERRELLA_FUZZ AND NOT (CMAKE_C_COMPILER_ID MATCHES "Clang" AND TERRELLA_SANITIZE STREQUAL "address"))
  message(FATAL_ERROR "TERRELLA_FUZZ needs CC=clang and -DTERRELLA_SANITIZE=address")
endif()
