/* Telling files of vectors from others. */
#include "io/common/text.h"
#include "io/rasters/raster.h"
#include "io/vectors/file.h"

#include <string.h>

#define SEARCHED_BYTES 1024

/* A pipe can be read only once, so it is not looked into. */
static bool has_mark(const char *name, const char *mark) {
    if (!is_regular_file(name))
        return false;
    char start[SEARCHED_BYTES];
    size_t size = file_start(name, start, sizeof start);
    return memmem(start, size, mark, strlen(mark)) != NULL;
}

bool holds_geojson(const char *name) {
    return has_bare_ending(name, GEOJSON_ENDINGS " .geojsons") ||
           ((has_mark(name, "\"FeatureCollection\"") || has_mark(name, "\"Feature\"")) &&
            (has_mark(name, "\"features\"") || has_mark(name, "\"geometry\"")));
}

bool holds_openstreetmap(const char *name) {
    return has_bare_ending(name, ".osm .osm.pbf") || has_mark(name, "OSMHeader") ||
           has_mark(name, "<osm ");
}

bool may_hold_track(const char *name) {
    return has_bare_ending(name, ".gpx .kml .kmz") || has_mark(name, "<gpx ") ||
           has_mark(name, "<kml ");
}

/* A GeoPackage may hold either. One with both is a raster. */
static trl_status check_geopackage(void *name, gdal_scope *scope, trl_error *error) {
    (void)scope;
    (void)error;
    static const char *const drivers[] = {"GPKG", NULL};
    GDALDatasetH raster = gdal.GDALOpenEx(name, GDAL_OF_RASTER, drivers, NULL, NULL);
    if (!raster)
        return TRL_OK;
    gdal.GDALClose(raster);
    return TRL_ERROR_FORMAT;
}

bool holds_vectors(const char *name) {
    if (has_ending(name, ".gpkg") && !is_remote(name))
        return gdal_load(NULL) == TRL_OK &&
               gdal_run(false, check_geopackage, (void *)name, NULL) == TRL_OK;
    return has_bare_ending(name, ".shp .shp.zip .shz .fgb") || holds_geojson(name) ||
           holds_openstreetmap(name) || may_hold_track(name);
}
