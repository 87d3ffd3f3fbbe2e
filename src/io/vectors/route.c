#include "io/vectors/route.h"

#include "base/maths.h"
#include "io/common/iso_time.h"

#include <string.h>

typedef struct route_reading {
    const trl_host *host;
    vector_file file;
    route *way;
} route_reading;

static const char *text_of(OGRFeatureH feature, const char *name) {
    return vector_field_text(feature, gdal.OGR_F_GetFieldIndex(feature, name));
}

static double date_in(const char *text) {
    iso_time parsed;
    return iso_time_parse(text, &parsed) ? (double)parsed.seconds + parsed.fraction : NAN;
}

/* One that is off the globe is left out. */
static trl_status add_point(route_reading *r, OGRGeometryH shape, int index, double height,
                            double date, trl_error *error) {
    route_point point = {
        {gdal.OGR_G_GetX(shape, index), gdal.OGR_G_GetY(shape, index)}, height, date};
    vector_to_places(&r->file, 1, &point.at);
    if (r->way->points.count == MAX_ROUTE_POINTS)
        return FAIL(error, TRL_ERROR_LIMIT, "its track has over %d points", MAX_ROUTE_POINTS);
    return isnan(point.at[0]) || ARRAY_PUSH(r->host, &r->way->points, point) ? TRL_OK
                                                                             : FAIL_MEMORY(error);
}

static trl_status take_gpx_point(route_reading *r, OGRFeatureH feature, trl_error *error) {
    const char *height = text_of(feature, "ele");
    return add_point(r, gdal.OGR_F_GetGeometryRef(feature), 0, *height ? gdal.CPLAtof(height) : NAN,
                     date_in(text_of(feature, "time")), error);
}

/* A line, or the lines of a collection; NULL for any other part. */
static OGRGeometryH line_of(OGRGeometryH shape, int part) {
    OGRGeometryH line =
        gdal.OGR_G_GetGeometryCount(shape) ? gdal.OGR_G_GetGeometryRef(shape, part) : shape;
    bool is_line = gdal.OGR_GT_Flatten(gdal.OGR_G_GetGeometryType(line)) == wkbLineString;
    return is_line && gdal.OGR_GT_Flatten(gdal.OGR_G_GetGeometryType(shape)) != wkbPolygon ? line
                                                                                           : NULL;
}

static trl_status take_kml_line(route_reading *r, OGRFeatureH feature, trl_error *error) {
    OGRGeometryH shape = gdal.OGR_F_GetGeometryRef(feature);
    int parts = MAX(1, gdal.OGR_G_GetGeometryCount(shape));
    size_t count = 0;
    for (int part = 0; part < parts; part++)
        count += line_of(shape, part) ? (size_t)gdal.OGR_G_GetPointCount(line_of(shape, part)) : 0;
    if (count <= r->way->points.count)
        return TRL_OK;
    const char *mode = text_of(feature, "altitudeMode");
    r->way->points.count = 0;
    r->way->is_above_ground = strcmp(mode, "relativeToGround") == 0;
    bool is_clamped = strncmp(mode, "clamp", strlen("clamp")) == 0;
    for (int part = 0; part < parts; part++) {
        OGRGeometryH line = line_of(shape, part);
        for (int k = 0; line && k < gdal.OGR_G_GetPointCount(line); k++)
            TRY(add_point(r, line, k, is_clamped ? NAN : gdal.OGR_G_GetZ(line, k), NAN, error));
    }
    return TRL_OK;
}

static trl_status read_job(void *user, gdal_scope *scope, trl_error *error) {
    route_reading *r = user;
    bool is_gpx = strcmp(r->file.format, "GPX") == 0;
    for (;;) {
        OGRFeatureH feature;
        TRY(vector_next(&r->file, scope, &feature, error));
        if (!feature)
            return TRL_OK;
        trl_status status = TRL_OK;
        if (gdal.OGR_F_GetGeometryRef(feature))
            status = is_gpx ? take_gpx_point(r, feature, error) : take_kml_line(r, feature, error);
        gdal.OGR_F_Destroy(feature);
        TRY(status);
    }
}

static trl_status read_open_file(route_reading *r, trl_error *error) {
    static const char *const layers[] = {"track_points", "route_points"};
    bool is_gpx = strcmp(r->file.format, "GPX") == 0;
    for (size_t k = 0; k < (is_gpx ? COUNT_OF(layers) : 1) && r->way->points.count < 2; k++) {
        r->way->points.count = 0;
        r->file.choice.layer = is_gpx ? layers[k] : NULL;
        r->file.next_layer = 0;
        r->file.layer = NULL;
        TRY(vector_run(&r->file, read_job, r, error));
    }
    if (r->way->points.count < 2)
        return FAIL(error, TRL_ERROR_FORMAT, "%s: it has no track or line of two points or more",
                    r->file.name);
    return TRL_OK;
}

trl_status route_read(const trl_host *host, const char *name, const trl_body *body, route *way,
                      trl_error *error) {
    if (body->radius == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "%s: a track lies on a globe, and this ground is flat", name);
    route_reading r = {.host = host, .way = way};
    trl_status status = vector_open(&r.file, &(vector_choice){.file = name, .body = *body}, error);
    if (status == TRL_OK)
        status = read_open_file(&r, error);
    vector_close(&r.file);
    return status;
}

bool route_has_times(const route *way) {
    size_t rising = 0;
    for (size_t k = 1; k < way->points.count; k++)
        rising += way->points.items[k].date > way->points.items[k - 1].date;
    return 2 * rising >= way->points.count && !isnan(way->points.items[0].date);
}
