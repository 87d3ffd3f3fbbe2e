/* Where a raster lies: on which body, and which cell is at which place. */
#include "io/rasters/raster.h"

#include "base/maths.h"

#include <string.h>

#define BATCH 128
#define PROBES 9 /* along each side */

typedef struct placing {
    raster *r;
    const trl_raster_desc *desc;
    double from_cell[6];
    OGRSpatialReferenceH own, world; /* the file's system, and the one that places are in */
    OGRCoordinateTransformationH outward;
} placing;

void raster_to_cells(const raster *r, OGRCoordinateTransformationH transform, size_t count,
                     const double (*at)[2], double (*cells)[2]) {
    bool flat = r->body.radius == 0;
    for (size_t start = 0; start < count; start += BATCH) {
        size_t n = MIN(BATCH, count - start);
        double x[BATCH], y[BATCH];
        int found[BATCH];
        for (size_t k = 0; k < n; k++)
            x[k] = at[start + k][!flat] / r->place_unit, y[k] = at[start + k][flat] / r->place_unit,
            found[k] = !transform;
        if (transform)
            gdal.OCTTransformEx(transform, (int)n, x, y, NULL, found);
        for (size_t k = 0; k < n; k++) {
            if (!isnan(r->middle_x))
                x[k] = r->middle_x + remainder(x[k] - r->middle_x, 360);
            cells[start + k][0] =
                found[k] ? r->to_cell[0] + x[k] * r->to_cell[1] + y[k] * r->to_cell[2] : NAN;
            cells[start + k][1] = r->to_cell[3] + x[k] * r->to_cell[4] + y[k] * r->to_cell[5];
        }
    }
}

static trl_status parse_system(const char *text, OGRSpatialReferenceH *system, trl_error *error) {
    *system = gdal.OSRNewSpatialReference(NULL);
    /* GDAL would also take the name of a file or a URL. */
    text += strspn(text, " \t\r\n");
    bool plain = text[0] != '/' && text[0] != '.' && strncasecmp(text, "http", 4) != 0;
    if (!plain || gdal.OSRSetFromUserInput(*system, text) != OGRERR_NONE)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "\"%.200s\" is not an EPSG code, PROJ string or WKT that GDAL knows", text);
    return TRL_OK;
}

/* A game's heightmap gives no scale. Cells are a metre, unless that would make spikes of it. */
static double assume_cell_size(const placing *p, GDALDatasetH dataset) {
    const raster *r = p->r;
    double range[2] = {0, 0}, side = MAX(r->source.width, r->source.height), size = 1;
    if (r->use == TRL_USE_ELEVATION && p->desc->height_range[0] == p->desc->height_range[1])
        gdal.GDALComputeRasterMinMax(gdal.GDALGetRasterBand(dataset, r->band), TRUE, range);
    double relief = (range[1] - range[0]) * fabs(r->source.scale);
    if (relief > 8 * side && relief < 1e9)
        size = round(6 * relief / side);
    host_log(&r->host, TRL_LOG_NOTE,
             "%s: it has no georeferencing, so it lies flat, and its cells are assumed to be %g m; "
             "set \"cell_size\" in a scene file to change that",
             r->name, size);
    return size;
}

static bool looks_like_degrees(const placing *p) {
    const double *g = p->from_cell;
    const raster *r = p->r;
    double east = g[0] + g[1] * r->source.width, south = g[3] + g[5] * r->source.height;
    bool fits = greater(fabs(g[0]), fabs(east)) <= 360 + fabs(g[1]) &&
                greater(fabs(g[3]), fabs(south)) <= 90 + fabs(g[5]);
    if (p->desc->body)
        return fits && p->desc->body->radius > 0;
    return fits && (fabs(g[1]) < 0.02 || fabs(east - g[0]) > 359);
}

static bool has_degree_axes(GDALDatasetH dataset) {
    for (char **item = gdal.GDALGetMetadata(dataset, NULL); item && *item; item++)
        if (strcasestr(*item, "#units=degree") && strcasestr(*item, "east"))
            return true;
    return false;
}

static trl_status find_system(placing *p, GDALDatasetH dataset, trl_error *error) {
    raster *r = p->r;
    const trl_raster_desc *d = p->desc;
    r->georeferenced = gdal.GDALGetGeoTransform(dataset, p->from_cell) == CE_None;
    if (!(d->cell_size >= 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "cell_size must be above 0");
    if (!r->georeferenced && gdal.GDALGetGCPCount(dataset) && d->cell_size == 0)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is placed only by control points; run it through gdalwarp first");
    if (!r->georeferenced || d->cell_size > 0) {
        if (r->georeferenced && gdal.GDALGetSpatialRef(dataset))
            return FAIL(error, TRL_ERROR_ARGUMENT, "it is georeferenced, so it takes no cell_size");
        double size = d->cell_size > 0 ? d->cell_size : assume_cell_size(p, dataset);
        memcpy(p->from_cell,
               (double[]){d->origin[0], size, 0, d->origin[1] + size * r->source.height, 0, -size},
               sizeof p->from_cell);
        r->georeferenced = false;
    }
    if (d->crs)
        return parse_system(d->crs, &p->own, error);
    if (!r->georeferenced)
        return TRL_OK;
    if (gdal.GDALGetSpatialRef(dataset)) {
        p->own = gdal.OSRClone(gdal.GDALGetSpatialRef(dataset));
    } else if (has_degree_axes(dataset) || looks_like_degrees(p) ||
               (strcmp(r->format, "netCDF") == 0 &&
                gdal.CSLFetchNameValue(gdal.GDALGetMetadata(dataset, NULL), "lat#units"))) {
        host_log(&r->host, TRL_LOG_NOTE,
                 "%s: it names no coordinate system, so latitude and longitude are assumed; set "
                 "\"crs\" in a scene file to change that",
                 r->name);
        p->own = gdal.OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
    } else {
        host_log(&r->host, TRL_LOG_NOTE,
                 "%s: it names no coordinate system, so it is assumed to lie flat, in metres; set "
                 "\"crs\" in a scene file to change that",
                 r->name);
    }
    return TRL_OK;
}

static trl_status choose_body(placing *p, trl_error *error) {
    raster *r = p->r;
    const trl_raster_desc *d = p->desc;
    if (p->own && gdal.OSRIsCompound(p->own))
        gdal.OSRStripVertical(p->own);
    bool on_a_body = p->own && (gdal.OSRIsGeographic(p->own) || gdal.OSRIsProjected(p->own));
    double radius = on_a_body ? gdal.OSRGetSemiMajor(p->own, NULL) : 0;
    bool earth = fabs(radius / TRL_EARTH_RADIUS - 1) < 0.005;
    r->body = d->body ? *d->body : (trl_body){earth ? TRL_EARTH_RADIUS : radius, 0};
    r->place_unit = 1;
    if (r->body.radius > 0) {
        if (!on_a_body)
            return FAIL(
                error, TRL_ERROR_FORMAT,
                "it has no place on a globe; set \"crs\" for it, or \"radius\": 0 for flat ground");
        if (r->georeferenced && fabs(radius / r->body.radius - 1) > 0.02 &&
            gdal.OSRIsProjected(p->own))
            host_log(
                &r->host, TRL_LOG_WARNING,
                "%s: it is of a body with a radius of %.0f m, and is stretched over one of %.0f m",
                r->name, radius, r->body.radius);
        p->world = earth ? gdal.OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG)
                         : gdal.OSRCloneGeogCS(p->own);
    } else if (on_a_body && d->flat_crs) {
        TRY(parse_system(d->flat_crs, &p->world, error));
        r->place_unit = gdal.OSRGetLinearUnits(p->world, NULL);
    } else if (p->own) {
        if (gdal.OSRIsGeographic(p->own))
            return FAIL(error, TRL_ERROR_FORMAT,
                        "it is in latitude and longitude, so it cannot lie on flat ground unless a "
                        "projected raster comes first");
        r->place_unit = gdal.OSRGetLinearUnits(p->own, NULL);
    }
    return TRL_OK;
}

static trl_status connect(placing *p, const gdal_scope *scope, trl_error *error) {
    raster *r = p->r;
    if (!gdal.GDALInvGeoTransform(p->from_cell, r->to_cell))
        return FAIL(error, TRL_ERROR_FORMAT, "its cells have no size");
    r->middle_x =
        p->own && gdal.OSRIsGeographic(p->own)
            ? p->from_cell[0] +
                  (p->from_cell[1] * r->source.width + p->from_cell[2] * r->source.height) / 2
            : NAN;
    snprintf(r->system, sizeof r->system, "%s",
             p->own && gdal.OSRGetName(p->own) ? gdal.OSRGetName(p->own) : "none");
    if (p->own)
        gdal.OSRExportToWkt(p->own, &r->crs);
    if (!p->world)
        return TRL_OK;
    gdal.OSRSetAxisMappingStrategy(p->own, OAMS_TRADITIONAL_GIS_ORDER);
    gdal.OSRSetAxisMappingStrategy(p->world, OAMS_TRADITIONAL_GIS_ORDER);
    if (gdal.OSRIsSame(p->own, p->world))
        return TRL_OK;
    r->transform = gdal.OCTNewCoordinateTransformation(p->world, p->own);
    p->outward = r->transform ? gdal.OCTGetInverse(r->transform) : NULL;
    return p->outward
               ? TRL_OK
               : FAIL(error, TRL_ERROR_FORMAT, "its coordinate system cannot be converted: %s",
                      gdal_reason(scope, "no transformation is known"));
}

static bool place_of_cell(const placing *p, double u, double v, double at[2], vector *position) {
    const double *g = p->from_cell;
    bool flat = p->r->body.radius == 0;
    double x = g[0] + u * g[1] + v * g[2], y = g[3] + u * g[4] + v * g[5], where[3];
    if (p->outward && !gdal.OCTTransform(p->outward, 1, &x, &y, NULL))
        return false;
    at[!flat] = x * p->r->place_unit, at[flat] = flat ? y * p->r->place_unit : clamp(y, -90, 90);
    trl_position_from_place(&(trl_body){p->r->body.radius, 0}, at, 0, where);
    *position = vector_of(where);
    return vector_finite(*position);
}

static trl_status measure(const placing *p, trl_error *error) {
    raster *r = p->r;
    double width = r->source.width, height = r->source.height, at[2];
    vector middle, beside, below;
    if (!place_of_cell(p, width / 2, height / 2, r->centre, &middle) ||
        !place_of_cell(p, width / 2 + 0.5, height / 2, at, &beside) ||
        !place_of_cell(p, width / 2, height / 2 + 0.5, at, &below))
        return FAIL(error, TRL_ERROR_FORMAT, "its middle lies outside its own coordinate system");
    r->cell_size = 2 * greater(distance(middle, beside), distance(middle, below));
    for (int row = 0; row < PROBES; row++)
        for (int column = 0; column < PROBES; column++) {
            bool found = place_of_cell(p, width * column / (PROBES - 1),
                                       height * row / (PROBES - 1), at, &beside);
            r->reach =
                greater(r->reach, found ? distance(middle, beside) * 1.03 : 2 * r->body.radius);
        }
    return TRL_OK;
}

/* A grid that runs along the axes needs no projection, and on a globe it can wrap and meet the
 * poles. Equirectangular maps in metres are such grids too, so this is found by trying. */
static bool lies_along_axes(const placing *p) {
    raster *r = p->r;
    trl_source *s = &r->source;
    bool flat = r->body.radius == 0;
    double size[2] = {s->width, s->height}, low[2], high[2];
    vector unused;
    if (p->from_cell[2] != 0 || p->from_cell[4] != 0)
        return false;
    if (!p->outward) {
        s->origin[0] = p->from_cell[0] * r->place_unit,
        s->step[0] = p->from_cell[1] * r->place_unit;
        s->origin[1] = p->from_cell[3] * r->place_unit,
        s->step[1] = p->from_cell[5] * r->place_unit;
        return true;
    }
    if (flat || !place_of_cell(p, size[0] * 0.3, size[1] * 0.3, low, &unused) ||
        !place_of_cell(p, size[0] * 0.7, size[1] * 0.7, high, &unused))
        return false;
    for (int k = 0; k < 2; k++) {
        s->step[k] = remainder(high[!k] - low[!k], 360) / (size[k] * 0.4);
        s->origin[k] = low[!k] - s->step[k] * size[k] * 0.3;
    }
    for (int k = 0; k < PROBES * PROBES; k++) {
        int column = k % PROBES, row = k / PROBES;
        double cell[2] = {size[0] * (column + 0.5) / PROBES, size[1] * (row + 0.5) / PROBES};
        if (!place_of_cell(p, cell[0], cell[1], low, &unused))
            return false;
        for (int axis = 0; axis < 2; axis++)
            if (!(fabs(remainder(low[!axis] - s->origin[axis] - cell[axis] * s->step[axis], 360)) <
                  1e-6 * fabs(s->step[axis])))
                return false;
    }
    return true;
}

static bool sides_meet(const placing *p) {
    const raster *r = p->r;
    for (int k = 1; k < 4; k++) {
        double at[2], v = r->source.height * (k / 4.0);
        vector left, right;
        if (!place_of_cell(p, 0, v, at, &left) ||
            !place_of_cell(p, r->source.width, v, at, &right) ||
            distance(left, right) > 0.05 * r->cell_size)
            return false;
    }
    return true;
}

trl_status raster_place(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                        const gdal_scope *scope, trl_error *error) {
    placing p = {.r = r, .desc = desc};
    trl_status status = find_system(&p, dataset, error);
    if (status == TRL_OK)
        status = choose_body(&p, error);
    if (status == TRL_OK)
        status = connect(&p, scope, error);
    if (status == TRL_OK)
        status = measure(&p, error);
    if (status == TRL_OK && lies_along_axes(&p))
        r->source.locate = NULL;
    r->source.wraps = status == TRL_OK && sides_meet(&p);
    r->source.cell_size = r->cell_size, r->source.reach = r->reach;
    memcpy(r->source.centre, r->centre, sizeof r->centre);
    if (p.outward)
        gdal.OCTDestroyCoordinateTransformation(p.outward);
    if (p.own)
        gdal.OSRRelease(p.own);
    if (p.world)
        gdal.OSRRelease(p.world);
    return status;
}
