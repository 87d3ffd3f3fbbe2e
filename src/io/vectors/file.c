#include "io/vectors/file.h"

#include "base/maths.h"
#include "base/urls.h"
#include "io/common/bodies.h"
#include "io/common/context.h"
#include "io/rasters/place.h"
#include "io/vectors/tags.h"

#include <string.h>

#define OSM_SETTINGS_FILE "/vsimem/terrella/osm.ini"
#define MOST_LONGITUDE 540
#define MOST_FLAT_COORDINATE 1e8
#define LATITUDE_ROUNDING 1e-6
#define POINTS_AT_ONCE 256

/* ---- Opening ---- */

trl_status vector_run(vector_file *file, gdal_job *job, void *user, trl_error *error) {
    trl_status status = gdal_run(file->choice.allow_network, job, user, error);
    if (status != TRL_OK && error)
        redact_urls(error->message);
    return under_name(status, file->name, error);
}

/* OGR's own settings make fields of few tags, and are not installed everywhere. */
static void keep_osm_settings(void) {
    static const char settings[] =
        "closed_ways_are_polygons=building,landuse,leisure,natural,amenity,water,"
        "waterway=riverbank,waterway=dock,aeroway=apron,aeroway=helipad\n"
        "attribute_name_laundering=no\n"
        "[lines]\nosm_id=yes\nother_tags=no\nattributes=" TAG_NAMES ",name,ref\n"
        "[multipolygons]\nosm_id=yes\nother_tags=no\nattributes=" TAG_NAMES ",name,ref\n";
    gdal.VSIFCloseL(gdal.VSIFileFromMemBuffer(OSM_SETTINGS_FILE, (GByte *)settings,
                                              sizeof settings - 1, false));
}

static trl_status open_dataset(vector_file *file, const gdal_scope *scope, trl_error *error) {
    static const char *const drivers[] = {
        "OSM", "ESRI Shapefile", "GeoJSON",    "GeoJSONSeq", "TopoJSON", "GPX", "LIBKML",
        "KML", "GPKG",           "FlatGeobuf", NULL};
    static system_once settings_kept;
    run_once(&settings_kept, keep_osm_settings);
    gdal.CPLSetThreadLocalConfigOption("OSM_CONFIG_FILE", OSM_SETTINGS_FILE);
    /* The default index needs nodes in the order of their ids, which editors do not keep. */
    gdal.CPLSetThreadLocalConfigOption("OSM_USE_CUSTOM_INDEXING",
                                       has_ending(file->name, ".pbf") ? NULL : "NO");
    /* A large extract's index would otherwise spill into the working folder. */
    if (!gdal.CPLGetConfigOption("CPL_TMPDIR", gdal.CPLGetConfigOption("TMPDIR", NULL)))
        gdal.CPLSetThreadLocalConfigOption("CPL_TMPDIR", P_tmpdir);
    const char *name = file->choice.file;
    char open_name[PATH_SIZE + 16];
    bool is_url = is_remote(name) && name[0] != '/';
    snprintf(open_name, sizeof open_name, "%s%s", is_url ? "/vsicurl/" : "", name);
    file->dataset =
        gdal.GDALOpenEx(open_name, GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, drivers, NULL, NULL);
    if (!file->dataset)
        return FAIL(error, TRL_ERROR_FORMAT, "it is damaged, or holds no vectors: %s",
                    gdal_reason(scope, "GDAL gives no reason"));
    file->format = gdal.GDALGetDriverShortName(gdal.GDALGetDatasetDriver(file->dataset));
    file->is_osm = strcmp(file->format, "OSM") == 0;
    return TRL_OK;
}

static bool is_chosen(const vector_file *file, OGRLayerH layer) {
    const char *name = gdal.OGR_L_GetName(layer);
    if (file->choice.layer)
        return strcasecmp(name, file->choice.layer) == 0;
    if (file->is_osm)
        return strcmp(name, "lines") == 0 || strcmp(name, "multipolygons") == 0;
    OGRwkbGeometryType type = gdal.OGR_GT_Flatten(gdal.OGR_L_GetGeomType(layer));
    return type != wkbNone && type != wkbPoint && type != wkbMultiPoint;
}

/* A layer that lacks a field of `where` is left out, unless all do. */
static trl_status choose_layers(vector_file *file, gdal_scope *scope, trl_error *error) {
    char names[400] = "";
    size_t chosen = 0;
    size_t filtered = 0;
    for (int k = 0; k < gdal.GDALDatasetGetLayerCount(file->dataset); k++) {
        OGRLayerH layer = gdal.GDALDatasetGetLayer(file->dataset, k);
        size_t size = strlen(names);
        snprintf(names + size, sizeof names - size, "%s%s", k ? ", " : "",
                 gdal.OGR_L_GetName(layer));
        if (!is_chosen(file, layer))
            continue;
        chosen++;
        if (gdal.OGR_L_SetAttributeFilter(layer, file->choice.where) == OGRERR_NONE)
            filtered++;
        else
            gdal.OGR_L_SetAttributeFilter(layer, "0 = 1");
    }
    if (file->choice.layer && !chosen)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it has no layer \"%.100s\"; it has %s",
                    file->choice.layer, names);
    if (chosen && !filtered)
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"where\" is not understood: %s",
                    gdal_reason(scope, file->choice.where));
    if (file->is_osm)
        gdal.GDALDatasetExecuteSQL(file->dataset, "SET interest_layers = lines,multipolygons", NULL,
                                   NULL);
    return TRL_OK;
}

static trl_status open_job(void *user, gdal_scope *scope, trl_error *error) {
    TRY(open_dataset(user, scope, error));
    scope->failed = false;
    return choose_layers(user, scope, error);
}

trl_status vector_open(vector_file *file, const vector_choice *choice, trl_error *error) {
    *file = (vector_file){.choice = *choice};
    snprintf(file->name, sizeof file->name, "%s", choice->file);
    redact_urls(file->name);
    if (!is_remote(choice->file)) {
        TRY(file_check(choice->file, error));
        if (!is_regular_file(choice->file))
            return FAIL(error, TRL_ERROR_FILE, "%s: vectors must be in a file, not a pipe",
                        file->name);
    } else if (!choice->allow_network) {
        return FAIL(error, TRL_ERROR_FILE,
                    "%s: it is not a local file, and the network is off; " NETWORK_ADVICE,
                    file->name);
    }
    TRY(gdal_load(error));
    gdal_add_vectors();
    return vector_run(file, open_job, file, error);
}

static void forget_system(vector_file *file) {
    if (file->transform)
        gdal.OCTDestroyCoordinateTransformation(file->transform);
    if (file->system)
        gdal.OSRRelease(file->system);
    file->transform = NULL;
    file->system = NULL;
}

static trl_status close_job(void *user, gdal_scope *scope, trl_error *error) {
    (void)scope;
    (void)error;
    vector_file *file = user;
    forget_system(file);
    gdal.GDALClose(file->dataset);
    return TRL_OK;
}

void vector_close(vector_file *file) {
    if (file->dataset && gdal_run(file->choice.allow_network, close_job, file, NULL) != TRL_OK)
        close_job(file, NULL, NULL);
    file->dataset = NULL;
}

/* ---- Coordinate systems ---- */

/* The system that places are in is left NULL if the file's own numbers are places already. */
static trl_status choose_target(vector_file *file, OGRSpatialReferenceH *target, trl_error *error) {
    const vector_choice *choice = &file->choice;
    OGRSpatialReferenceH own = file->system;
    bool is_on_a_body = own && (gdal.OSRIsGeographic(own) || gdal.OSRIsProjected(own));
    file->metres_per_unit = 1;
    file->system_is_assumed = !is_on_a_body && choice->body.radius > 0;
    if (!is_on_a_body)
        return TRL_OK;
    if (choice->body.radius > 0) {
        bool is_earth = is_same_body(gdal.OSRGetSemiMajor(own, NULL), TRL_EARTH_RADIUS);
        *target = is_earth ? gdal.OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG)
                           : gdal.OSRCloneGeogCS(own);
    } else if (choice->flat_crs) {
        TRY(parse_system(choice->flat_crs, target, error));
        file->metres_per_unit = gdal.OSRGetLinearUnits(*target, NULL);
    } else if (gdal.OSRIsProjected(own)) {
        file->metres_per_unit = gdal.OSRGetLinearUnits(own, NULL);
    } else if (!strstr(file->format, "JSON")) {
        /* GeoJSON claims to be in degrees whatever it is in. */
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is in latitude and longitude, so it cannot lie on flat ground unless the "
                    "scene has a projected raster");
    }
    return TRL_OK;
}

static trl_status make_transform(vector_file *file, OGRSpatialReferenceH target,
                                 const gdal_scope *scope, trl_error *error) {
    gdal.OSRSetAxisMappingStrategy(file->system, OAMS_TRADITIONAL_GIS_ORDER);
    gdal.OSRSetAxisMappingStrategy(target, OAMS_TRADITIONAL_GIS_ORDER);
    if (gdal.OSRIsSame(file->system, target))
        return TRL_OK;
    file->transform = gdal.OCTNewCoordinateTransformation(file->system, target);
    if (!file->transform)
        return FAIL(error, TRL_ERROR_FORMAT, "its coordinate system cannot be converted: %s",
                    gdal_reason(scope, "no transformation is known"));
    return TRL_OK;
}

trl_status vector_use_layer(vector_file *file, OGRLayerH layer, const gdal_scope *scope,
                            trl_error *error) {
    OGRSpatialReferenceH named = gdal.OGR_L_GetSpatialRef(layer);
    bool is_as_before = file->layer && (file->choice.crs || file->is_osm ||
                                        named == gdal.OGR_L_GetSpatialRef(file->layer));
    file->layer = layer;
    if (is_as_before)
        return TRL_OK;
    forget_system(file);
    if (file->choice.crs)
        TRY(parse_system(file->choice.crs, &file->system, error));
    else if (named)
        file->system = gdal.OSRClone(named);
    /* A GeoPackage has this in place of none. */
    if (file->system && strncasecmp(gdal.OSRGetName(file->system), "Undefined", 9) == 0)
        forget_system(file);
    if (file->system && gdal.OSRIsCompound(file->system))
        gdal.OSRStripVertical(file->system);
    OGRSpatialReferenceH target = NULL;
    trl_status status = choose_target(file, &target, error);
    if (status == TRL_OK && target)
        status = make_transform(file, target, scope, error);
    if (target)
        gdal.OSRRelease(target);
    return status;
}

static void set_place(const vector_file *file, double x, double y, double at[2]) {
    bool is_flat = file->choice.body.radius == 0;
    at[0] = is_flat ? x * file->metres_per_unit : clamp(y, -90, 90);
    at[1] = is_flat ? y * file->metres_per_unit : x;
    bool is_place = is_flat
                        ? fabs(at[0]) < MOST_FLAT_COORDINATE && fabs(at[1]) < MOST_FLAT_COORDINATE
                        : fabs(y) <= 90 + LATITUDE_ROUNDING && fabs(x) <= MOST_LONGITUDE;
    if (!is_place)
        at[0] = NAN;
}

void vector_to_places(const vector_file *file, size_t count, double (*points)[2]) {
    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        size_t some = MIN(POINTS_AT_ONCE, count - first);
        double x[POINTS_AT_ONCE], y[POINTS_AT_ONCE];
        for (size_t k = 0; k < some; k++) {
            x[k] = points[first + k][0];
            y[k] = points[first + k][1];
        }
        /* A point that fails becomes infinite. */
        if (file->transform) {
            gdal_scope unheard;
            gdal_enter(&unheard);
            gdal.OCTTransform(file->transform, (int)some, x, y, NULL);
            gdal_leave();
        }
        for (size_t k = 0; k < some; k++)
            set_place(file, x[k], y[k], points[first + k]);
    }
}

/* ---- Features ---- */

const char *vector_field_text(OGRFeatureH feature, int field) {
    bool is_set = field >= 0 && gdal.OGR_F_IsFieldSetAndNotNull(feature, field);
    return is_set ? gdal.OGR_F_GetFieldAsString(feature, field) : "";
}

/* As against one about the file's bytes. */
static bool is_about_a_shape(const char *message) {
    static const char *const marks[] = {"LinearRing",        "closed ring",
                                        "TopologyException", "IllegalArgument",
                                        "Invalid coord",     "Invalid Poly",
                                        "Invalid Line",      "Invalid Multi",
                                        "OGRGeoJSONRead",    "Too many nodes referenced",
                                        "Too many tags"};
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (strstr(message, marks[k]))
            return true;
    return false;
}

/* OpenStreetMap's layers come mixed, and the others one after another. */
static OGRFeatureH fetch(vector_file *file, OGRLayerH *layer) {
    OGRFeatureH feature = NULL;
    while (file->is_osm) {
        feature = gdal.GDALDatasetGetNextFeature(file->dataset, layer, NULL, NULL, NULL);
        if (!feature || *layer == file->layer || is_chosen(file, *layer))
            return feature;
        gdal.OGR_F_Destroy(feature);
    }
    for (; file->next_layer < gdal.GDALDatasetGetLayerCount(file->dataset); file->next_layer++) {
        *layer = gdal.GDALDatasetGetLayer(file->dataset, file->next_layer);
        if (*layer == file->layer || is_chosen(file, *layer))
            feature = gdal.OGR_L_GetNextFeature(*layer);
        if (feature)
            break;
    }
    return feature;
}

trl_status vector_next(vector_file *file, gdal_scope *scope, OGRFeatureH *feature,
                       trl_error *error) {
    OGRLayerH layer = NULL;
    scope->failed = false;
    *feature = fetch(file, &layer);
    trl_status status = TRL_OK;
    if (scope->failed && is_about_a_shape(scope->message))
        file->broken += file->is_osm || (*feature && !gdal.OGR_F_GetGeometryRef(*feature));
    else if (scope->failed)
        status = FAIL(error, scope->out_of_memory ? TRL_ERROR_MEMORY : TRL_ERROR_FORMAT,
                      "it is damaged or truncated: %s", scope->message);
    if (status == TRL_OK && *feature && layer != file->layer)
        status = vector_use_layer(file, layer, scope, error);
    if (status != TRL_OK && *feature) {
        gdal.OGR_F_Destroy(*feature);
        *feature = NULL;
    }
    return status;
}
