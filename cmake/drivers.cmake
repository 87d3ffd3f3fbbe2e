# The one driver of bench/drivers that must be compiled.
find_library(TERRELLA_EMBREE_LIBRARY embree3)
if(TERRELLA_EMBREE_LIBRARY)
  add_executable(embree-rays bench/drivers/embree-rays.c)
  terrella_options(embree-rays)
  target_link_libraries(embree-rays PRIVATE terrella ${TERRELLA_EMBREE_LIBRARY} m)
endif()
