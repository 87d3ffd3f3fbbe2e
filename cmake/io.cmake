# The file readers and writers. A library that they open with dlopen has its full path appended to
# TERRELLA_LOADED_LIBRARIES, so that the .deb depends on it.
pkg_check_modules(TERRELLA_FORMATS REQUIRED IMPORTED_TARGET gdal assimp libpng libjpeg)
pkg_check_modules(TERRELLA_JANSSON REQUIRED IMPORTED_TARGET jansson)
find_library(CSV_LIBRARY csv REQUIRED)
terrella_objects(terrella-io-objects src/io)
target_link_libraries(terrella-io-objects PUBLIC
                      PkgConfig::TERRELLA_FORMATS PkgConfig::TERRELLA_JANSSON ${CSV_LIBRARY})
terrella_library(terrella-io terrella-io-objects "Rasters, models, scenes, tables and pictures")
