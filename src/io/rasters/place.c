/* Where a raster lies: on which body, and how a place there leads to one of its cells. */
#include "io/rasters/place.h"

#include "io/common/bodies.h"

/* As a fraction of the radius. A map that is stretched by more than this draws a warning. */
#define MAX_SILENT_STRETCH 0.02

static bool is_geographic(OGRSpatialReferenceH system) {
    return system && gdal.OSRIsGeographic(system);
}

static bool is_on_a_body(OGRSpatialReferenceH system) {
    return system && (gdal.OSRIsGeographic(system) || gdal.OSRIsProjected(system));
}

/* `own_radius` is that of the body that the file names. */
static trl_status place_on_globe(placing *p, double own_radius, trl_error *error) {
    raster *r = p->r;
    if (!is_on_a_body(p->own_system))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it has no place on a globe; set \"crs\" for it, or \"radius\": 0 for flat "
                    "ground");
    bool stretched = fabs(own_radius / r->body.radius - 1) > MAX_SILENT_STRETCH;
    if (r->georeferenced && stretched && gdal.OSRIsProjected(p->own_system))
        raster_note(r, TRL_LOG_WARNING,
                    "it is of a body with a radius of %.0f m, and is stretched over one of %.0f m",
                    own_radius, r->body.radius);
    if (is_same_body(own_radius, TRL_EARTH_RADIUS))
        p->world_system = gdal.OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
    else
        p->world_system = gdal.OSRCloneGeogCS(p->own_system);
    return TRL_OK;
}

static trl_status place_on_flat_ground(placing *p, trl_error *error) {
    raster *r = p->r;
    if (is_on_a_body(p->own_system) && p->desc->flat_crs) {
        TRY(parse_system(p->desc->flat_crs, &p->world_system, error));
        r->metres_per_unit = gdal.OSRGetLinearUnits(p->world_system, NULL);
    } else if (is_geographic(p->own_system)) {
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is in latitude and longitude, so it cannot lie on flat ground unless a "
                    "projected raster comes first");
    } else if (p->own_system) {
        r->metres_per_unit = gdal.OSRGetLinearUnits(p->own_system, NULL);
    }
    return TRL_OK;
}

/* Sets the raster's body, and the system that places on it are in. */
static trl_status choose_body(placing *p, trl_error *error) {
    raster *r = p->r;
    if (p->own_system && gdal.OSRIsCompound(p->own_system))
        gdal.OSRStripVertical(p->own_system);
    r->above_ellipsoid = p->own_system && gdal.OSRGetAxesCount(p->own_system) == 3;
    double own_radius = is_on_a_body(p->own_system) ? gdal.OSRGetSemiMajor(p->own_system, NULL) : 0;
    r->own_radius = p->system_is_assumed ? 0 : own_radius;
    if (p->desc->body)
        r->body = *p->desc->body;
    else if (is_same_body(own_radius, TRL_EARTH_RADIUS))
        r->body = (trl_body){.radius = TRL_EARTH_RADIUS};
    else
        r->body = (trl_body){.radius = own_radius};
    r->metres_per_unit = 1;
    return r->body.radius > 0 ? place_on_globe(p, own_radius, error)
                              : place_on_flat_ground(p, error);
}

/* Keeps in the raster what is needed of its own system after it is open. */
static trl_status keep_own_system(const placing *p, trl_error *error) {
    raster *r = p->r;
    const double *geo = p->from_cell;
    if (!gdal.GDALInvGeoTransform((double *)geo, r->to_cell))
        return FAIL(error, TRL_ERROR_FORMAT, "its cells have no size");
    double corner_to_corner =
        geo[GEO_X_PER_COLUMN] * r->source.width + geo[GEO_X_PER_ROW] * r->source.height;
    r->middle_longitude =
        is_geographic(p->own_system) ? geo[GEO_X_ORIGIN] + corner_to_corner / 2 : NAN;
    const char *name = p->own_system ? gdal.OSRGetName(p->own_system) : NULL;
    snprintf(r->system_name, sizeof r->system_name, "%s", name ? name : "none");
    if (p->own_system)
        gdal.OSRExportToWkt(p->own_system, &r->system_wkt);
    return TRL_OK;
}

static trl_status make_transforms(placing *p, const gdal_scope *scope, trl_error *error) {
    raster *r = p->r;
    if (!p->world_system)
        return TRL_OK;
    /* Longitude first, whatever order the system's authority gives. */
    gdal.OSRSetAxisMappingStrategy(p->own_system, OAMS_TRADITIONAL_GIS_ORDER);
    gdal.OSRSetAxisMappingStrategy(p->world_system, OAMS_TRADITIONAL_GIS_ORDER);
    if (gdal.OSRIsSame(p->own_system, p->world_system))
        return TRL_OK;
    r->transform = gdal.OCTNewCoordinateTransformation(p->world_system, p->own_system);
    p->to_world = r->transform ? gdal.OCTGetInverse(r->transform) : NULL;
    if (!p->to_world)
        return FAIL(error, TRL_ERROR_FORMAT, "its coordinate system cannot be converted: %s",
                    gdal_reason(scope, "no transformation is known"));
    return TRL_OK;
}

static trl_status place(placing *p, GDALDatasetH dataset, const gdal_scope *scope,
                        trl_error *error) {
    TRY(raster_georeference(p, dataset, error));
    TRY(choose_body(p, error));
    TRY(keep_own_system(p, error));
    TRY(make_transforms(p, scope, error));
    return raster_measure_extent(p, error);
}

trl_status raster_place(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                        const gdal_scope *scope, trl_error *error) {
    placing p = {.r = r, .desc = desc};
    trl_status status = place(&p, dataset, scope, error);
    if (p.to_world)
        gdal.OCTDestroyCoordinateTransformation(p.to_world);
    if (p.own_system)
        gdal.OSRRelease(p.own_system);
    if (p.world_system)
        gdal.OSRRelease(p.world_system);
    return status;
}
