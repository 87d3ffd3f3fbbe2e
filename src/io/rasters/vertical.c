#include "io/rasters/vertical.h"

#include "io/common/text.h"
#include "io/rasters/place.h"
#include "io/rasters/units.h"

#include <string.h>

/* Wide enough for the two kinds of foot. */
#define SAME_UNIT_TOLERANCE 1e-3

static void take_unit(vertical *found, const char *unit, double metres) {
    if (*found->unit || !unit)
        return;
    snprintf(found->unit, sizeof found->unit, "%s", unit);
    found->metres = metres;
}

static void take_named_unit(vertical *found, const char *unit) {
    take_unit(found, unit, metres_in_height(unit));
}

static void read_label(GDALDatasetH dataset, vertical *found) {
    char unit[UNIT_NAME_SIZE];
    read_label_unit(dataset, unit);
    if (metres_in_height(unit) > 0)
        take_named_unit(found, unit);
}

static bool mentions_depth(const char *name) {
    return strcasestr(name, "depth") || strcasestr(name, "bathy");
}

/* By the CF conventions, whose attributes GDAL also copies into other formats. */
static void read_band_metadata(GDALRasterBandH band, vertical *found) {
    take_named_unit(found, gdal.GDALGetRasterUnitType(band));
    const char *grib_unit = band_item(band, "GRIB_UNIT");
    if (metres_in_height(grib_unit) > 0)
        take_named_unit(found, grib_unit);

    const char *positive = band_item(band, "positive");
    const char *standard_name = band_item(band, "standard_name");
    if (strcasecmp(positive, "up") == 0)
        return;
    if (strcasecmp(positive, "down") == 0 || starts_with(standard_name, "sea_floor_depth") ||
        starts_with(standard_name, "depth"))
        found->direction = POINTS_DOWN;
    else if (mentions_depth(band_item(band, "NETCDF_VARNAME")) ||
             mentions_depth(band_item(band, "long_name")) ||
             mentions_depth(gdal.GDALGetDescription(band)))
        found->direction = NAMED_AS_DEPTH;
}

static void read_system(const raster *r, OGRSpatialReferenceH system, vertical *found) {
    if (!system || !gdal.OSRIsCompound(system))
        return;
    char *unit = NULL;
    double metres = gdal.OSRGetTargetLinearUnits(system, "VERT_CS", &unit);
    if (found->metres > 0 && fabs(found->metres / metres - 1) > SAME_UNIT_TOLERANCE)
        raster_note(r, TRL_LOG_WARNING,
                    "its band is in %s but its vertical system is in %s, and the band is believed; "
                    "set \"unit\" in a scene file to change that",
                    found->unit, unit);
    if (found->metres == 0 && metres > 0)
        found->unit[0] = 0;
    take_unit(found, unit, metres);
    OGRAxisOrientation orientation = OAO_Other;
    gdal.OSRGetAxis(system, "VERT_CS", 0, &orientation);
    if (orientation == OAO_Down)
        found->direction = POINTS_DOWN;
}

/* A BAG names a system of depths, but its band of this name points up. */
static bool is_named_elevation(GDALRasterBandH band) {
    return strcasecmp(gdal.GDALGetDescription(band), "elevation") == 0;
}

/* False if it cannot be asked. */
static bool read_member(const raster *r, GDALDatasetH mosaic, int which, vertical *found) {
    GDALDatasetH member = raster_open_member(r, mosaic, which);
    if (!member)
        return false;
    GDALRasterBandH band = gdal.GDALGetRasterBand(member, r->band);
    double scale = gdal.GDALGetRasterScale(gdal.GDALGetRasterBand(mosaic, r->band), NULL);
    bool has_same_scale =
        fabs(gdal.GDALGetRasterScale(band, NULL) / scale - 1) < SAME_UNIT_TOLERANCE;
    if (has_same_scale) {
        read_band_metadata(band, found);
        read_label(member, found);
        if (is_named_elevation(band))
            found->direction = POINTS_UP;
    }
    gdal.GDALClose(member);
    return has_same_scale;
}

static double metres_or_assumed(const vertical *stated) {
    return stated->metres > 0 ? stated->metres : 1;
}

static void read_members(const raster *r, GDALDatasetH mosaic, vertical *found) {
    bool has_own_unit = *found->unit;
    if (has_own_unit && found->direction != POINTS_DOWN)
        return;
    if (!read_member(r, mosaic, 0, found) || has_own_unit)
        return;
    for (int which = 1; which < ASKED_MEMBERS; which++) {
        vertical other = {0};
        if (read_member(r, mosaic, which, &other) &&
            fabs(metres_or_assumed(&other) / metres_or_assumed(found) - 1) > SAME_UNIT_TOLERANCE) {
            raster_note(r, TRL_LOG_WARNING,
                        "its members differ in their unit: all are read in %s, but %s is in %s; "
                        "list them apart in a scene file",
                        *found->unit ? found->unit : "m", r->members[which],
                        *other.unit ? other.unit : "no named unit");
            return;
        }
    }
}

trl_status raster_read_vertical(const raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                vertical *found, trl_error *error) {
    *found = (vertical){.direction = r->named_as_depths ? NAMED_AS_DEPTH : POINTS_UP};
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->band);
    read_band_metadata(band, found);
    read_label(dataset, found);
    take_named_unit(found, r->header_unit);
    /* A key settles the unit, so nothing can be at odds with it. */
    if (desc->unit)
        found->metres = 0;

    OGRSpatialReferenceH system = NULL;
    trl_status status = stated_system(desc, dataset, &system, error);
    if (status == TRL_OK) {
        /* A key that gives only the horizontal system leaves the file's vertical one. */
        bool has_vertical = system && gdal.OSRIsCompound(system);
        read_system(r, has_vertical ? system : gdal.GDALGetSpatialRef(dataset), found);
    }
    if (system)
        gdal.OSRRelease(system);
    read_members(r, dataset, found);
    if (is_named_elevation(band))
        found->direction = POINTS_UP;
    return status;
}
