/* Which coordinates a raster's cells have, and in which system, where the file may not say. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/place.h"

#include <string.h>

/* A heightmap whose relief is over this many times its width would be spikes. It is widened to this
 * many times its relief. Metres of relief past the last are a marker of voids, and no height. */
#define MAX_RELIEF_PER_WIDTH 8
#define ASSUMED_WIDTH_PER_RELIEF 6
#define MAX_REAL_RELIEF 1e9

/* Cells finer than this, or a width over this, are more likely to be in degrees than in metres. */
#define FINEST_LIKELY_METRES 0.02
#define NEARLY_GLOBAL_DEGREES 359

#define MAX_TEXT_SIZE 256

trl_status parse_system(const char *text, OGRSpatialReferenceH *system, trl_error *error) {
    *system = gdal.OSRNewSpatialReference(NULL);
    text += strspn(text, WHITE_SPACE);
    /* GDAL would also take these, and read them. */
    bool is_file_or_url =
        path_is_absolute(text) || text[0] == '.' || strncasecmp(text, "http", 4) == 0;
    if (is_file_or_url || gdal.OSRSetFromUserInput(*system, text) != OGRERR_NONE)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "\"%.200s\" is not an EPSG code, PROJ string or WKT that GDAL knows", text);
    return TRL_OK;
}

trl_status stated_system(const trl_raster_desc *desc, GDALDatasetH dataset,
                         OGRSpatialReferenceH *system, trl_error *error) {
    if (desc->crs)
        return parse_system(desc->crs, system, error);
    OGRSpatialReferenceH named = gdal.GDALGetSpatialRef(dataset);
    *system = named ? gdal.OSRClone(named) : NULL;
    return TRL_OK;
}

static const char *why_unplaced(const raster *r) {
    if (r->axes.lacks_one)
        return "its latitude and longitude are not its last two dimensions (ncpdq reorders them)";
    if (r->axes.understood)
        return "its axes have no units, such as m or degrees_east, and their values are not used";
    return "it has no georeferencing";
}

/* A game's heightmap gives no scale. Cells are a metre, unless that would make spikes of it. */
static trl_status assume_cell_size(const placing *p, GDALDatasetH dataset, double *size,
                                   trl_error *error) {
    const raster *r = p->r;
    double range[2] = {0, 0};
    bool has_range = p->desc->height_range[0] != p->desc->height_range[1];
    /* These hold true heights, and are not stretched over the range of a type. */
    bool is_true_to_scale = r->encoding || strcmp(r->format, "EXR") == 0;
    if (r->use == TRL_USE_ELEVATION && !has_range && !is_true_to_scale)
        gdal.GDALComputeRasterMinMax(gdal.GDALGetRasterBand(dataset, r->band), TRUE, range);
    value_range values = {.low = range[0], .high = range[1]};
    if (raster_may_mark_voids_with(r, values.low))
        TRY(raster_sample_range(r, dataset, SAMPLE_ALL_OVER, &values, error));
    double relief = (values.high - values.low) * fabs(r->source.scale);
    double side = MAX(r->source.width, r->source.height);
    double cell_size = 1;
    if (relief > MAX_RELIEF_PER_WIDTH * side && relief < MAX_REAL_RELIEF)
        cell_size = round(ASSUMED_WIDTH_PER_RELIEF * relief / side);
    raster_note(r, r->axes.lacks_one ? TRL_LOG_WARNING : TRL_LOG_NOTE,
                "%s, so it lies flat, and its cells are assumed to be %g m; "
                "set \"cell_size\" in a scene file to change that",
                why_unplaced(r), cell_size);
    if (gdal.GDALGetMetadata(dataset, "GEOLOCATION"))
        raster_note(r, TRL_LOG_WARNING,
                    "its cells have latitudes and longitudes that form no grid, and those are not "
                    "used; run it through gdalwarp -geoloc to place it");
    *size = cell_size;
    return TRL_OK;
}

static trl_status find_geotransform(placing *p, GDALDatasetH dataset, trl_error *error) {
    raster *r = p->r;
    const trl_raster_desc *desc = p->desc;
    bool has_own = gdal.GDALGetGeoTransform(dataset, p->from_cell) == CE_None;
    if (has_own)
        raster_mend_pds_place(r, dataset, p->from_cell);
    if (r->axes.replace_geotransform) {
        memcpy(p->from_cell, r->axes.geotransform, sizeof p->from_cell);
        has_own = true;
    }
    if (!(desc->cell_size >= 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "cell_size must be above 0");
    bool has_cell_size = desc->cell_size > 0;
    if (!has_own && !has_cell_size && gdal.GDALGetGCPCount(dataset))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is placed only by control points; run it through gdalwarp first");
    if (has_own && has_cell_size && gdal.GDALGetSpatialRef(dataset))
        return FAIL(error, TRL_ERROR_ARGUMENT, "it is georeferenced, so it takes no cell_size");

    /* Pictures of a whole globe often come with nothing but that shape. */
    bool is_for_globe = desc->body && desc->body->radius > 0 && !desc->crs;
    if (!has_own && !has_cell_size && is_for_globe && r->source.width == 2 * r->source.height) {
        double step = 180.0 / r->source.height;
        geotransform_north_up(-180, 90, step, step, p->from_cell);
        raster_note(r, TRL_LOG_NOTE,
                    "it has no place, so it is assumed to show the whole globe, from 180 W");
        p->spans_globe_by_shape = true;
        has_own = true;
    }
    r->georeferenced = has_own && !has_cell_size;
    if (!r->georeferenced) {
        double size = desc->cell_size;
        if (!has_cell_size)
            TRY(assume_cell_size(p, dataset, &size, error));
        double north = desc->origin[1] + size * r->source.height;
        geotransform_north_up(desc->origin[0], north, size, size, p->from_cell);
    }
    return TRL_OK;
}

static bool extent_suggests_degrees(const placing *p) {
    const trl_source *source = &p->r->source;
    double step_x = p->from_cell[GEO_X_PER_COLUMN];
    double step_y = p->from_cell[GEO_Y_PER_ROW];
    double west = p->from_cell[GEO_X_ORIGIN];
    double north = p->from_cell[GEO_Y_ORIGIN];
    double east = west + step_x * source->width;
    double south = north + step_y * source->height;
    /* Cells that are centred on a pole or on the seam hang over it. */
    const double widest_overhang = 45;
    bool fits_globe =
        greater(fabs(west), fabs(east)) <= 360 + lesser(fabs(step_x), widest_overhang) &&
        greater(fabs(north), fabs(south)) <= 90 + lesser(fabs(step_y), widest_overhang);
    if (!fits_globe || (p->r->axes.in_lengths && !p->desc->body))
        return false;
    if (p->desc->body)
        return p->desc->body->radius > 0;
    return p->r->axes.named_as_degrees || fabs(step_x) < FINEST_LIKELY_METRES ||
           fabs(east - west) > NEARLY_GLOBAL_DEGREES;
}

/* GDAL lists a netCDF file's axes as, for one, "lon#units=degrees_east". */
static bool has_degrees_east(GDALDatasetH dataset) {
    for (char **item = gdal.GDALGetMetadata(dataset, NULL); item && *item; item++)
        if (strcasestr(*item, "#units=degree") && strcasestr(*item, "east"))
            return true;
    return false;
}

static bool axes_suggest_degrees(const raster *r, GDALDatasetH dataset) {
    return r->axes.in_degrees || has_degrees_east(dataset) ||
           (strcmp(r->format, "netCDF") == 0 &&
            gdal.GDALGetMetadataItem(dataset, "lat#units", NULL));
}

static double mapping_number(GDALDatasetH dataset, const char *attribute, double otherwise) {
    char key[MAX_TEXT_SIZE];
    snprintf(key, sizeof key, "%s#%s",
             band_item(gdal.GDALGetRasterBand(dataset, 1), "grid_mapping"), attribute);
    const char *text = gdal.GDALGetMetadataItem(dataset, key, NULL);
    return text ? gdal.CPLAtof(text) : otherwise;
}

/* Older versions of GDAL drop CF's rotated pole unless it gives the size of the Earth. */
static bool find_rotated_pole(GDALDatasetH dataset, char system[MAX_TEXT_SIZE]) {
    double latitude = mapping_number(dataset, "grid_north_pole_latitude", NAN);
    double longitude = mapping_number(dataset, "grid_north_pole_longitude", NAN);
    gdal.CPLsnprintf(
        system, MAX_TEXT_SIZE,
        "+proj=ob_tran +o_proj=longlat +o_lat_p=%.17g +o_lon_p=%.17g +lon_0=%.17g +R=%.17g",
        latitude, mapping_number(dataset, "north_pole_grid_longitude", 0), longitude + 180,
        (double)TRL_EARTH_RADIUS);
    return !isnan(latitude) && !isnan(longitude);
}

trl_status raster_georeference(placing *p, GDALDatasetH dataset, trl_error *error) {
    raster *r = p->r;
    TRY(find_geotransform(p, dataset, error));
    if (p->desc->crs)
        return parse_system(p->desc->crs, &p->own_system, error);
    if (!r->georeferenced)
        return TRL_OK;

    OGRSpatialReferenceH named = gdal.GDALGetSpatialRef(dataset);
    char rotated[MAX_TEXT_SIZE];
    if (named) {
        p->own_system = gdal.OSRClone(named);
    } else if (find_rotated_pole(dataset, rotated)) {
        return parse_system(rotated, &p->own_system, error);
    } else if (axes_suggest_degrees(r, dataset) || extent_suggests_degrees(p)) {
        /* By the CF conventions, such axes need no system. */
        if (!p->spans_globe_by_shape && (!r->axes.in_degrees || !has_degrees_east(dataset)))
            raster_note(r, TRL_LOG_NOTE,
                        "it names no coordinate system, so latitude and longitude are assumed; set "
                        "\"crs\" in a scene file to change that");
        p->own_system = gdal.OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
        p->system_is_assumed = true;
    } else {
        raster_note(r, TRL_LOG_NOTE,
                    "it names no coordinate system, so it is assumed to lie flat%s; set "
                    "\"crs\" in a scene file to change that",
                    r->axes.in_lengths ? "" : ", in metres");
    }
    return TRL_OK;
}
