#include "io/rasters/vertical.h"

#include "io/common/text.h"
#include "io/rasters/place.h"
#include "io/rasters/units.h"

#include <string.h>

/* How much of a PDS label or a VRT is searched. */
#define SEARCHED_BYTES 32768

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

/* GDAL does not report the UNIT of a PDS3 label's IMAGE object. */
static void read_pds_unit(const char *name, vertical *found) {
    char label[SEARCHED_BYTES];
    file_start(name, label, sizeof label);
    bool in_image = false;
    char *rest = NULL;
    for (char *line = strtok_r(label, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        char key[32], value[UNIT_NAME_SIZE];
        if (sscanf(line, " %31[A-Z_] = %47s", key, value) != 2)
            continue;
        if (strcmp(key, "OBJECT") == 0)
            in_image = strcmp(value, "IMAGE") == 0;
        else if (in_image && strcmp(key, "UNIT") == 0 && metres_in_height(value) > 0)
            take_named_unit(found, value);
    }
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

/* Whether a VRT gives its members' values as they are. */
static bool is_plain_mosaic(const char *name) {
    static const char *const changes[] = {"subClass", "ScaleRatio", "<LUT", "<Exponent"};
    char text[SEARCHED_BYTES];
    file_start(name, text, sizeof text);
    for (size_t k = 0; k < COUNT_OF(changes); k++)
        if (strstr(text, changes[k]))
            return false;
    return true;
}

/* gdalbuildvrt drops the unit and the metadata of bands, so the first member is asked. */
static void read_first_member(const raster *r, GDALDatasetH mosaic, vertical *found) {
    if (!*r->first_member || !is_plain_mosaic(r->name))
        return;
    GDALDatasetH member = gdal.GDALOpenEx(r->first_member, GDAL_OF_RASTER, NULL, NULL, NULL);
    if (!member)
        return;
    if (gdal.GDALGetRasterCount(member) == gdal.GDALGetRasterCount(mosaic)) {
        GDALRasterBandH band = gdal.GDALGetRasterBand(member, r->band);
        double scale = gdal.GDALGetRasterScale(gdal.GDALGetRasterBand(mosaic, r->band), NULL);
        if (fabs(gdal.GDALGetRasterScale(band, NULL) / scale - 1) < SAME_UNIT_TOLERANCE) {
            read_band_metadata(band, found);
            if (strcmp(dataset_format(member), "PDS") == 0)
                read_pds_unit(r->first_member, found);
        }
    }
    gdal.GDALClose(member);
}

trl_status raster_read_vertical(const raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                vertical *found, trl_error *error) {
    *found = (vertical){.direction = r->named_as_depths ? NAMED_AS_DEPTH : POINTS_UP};
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->band);
    read_band_metadata(band, found);
    if (strcmp(r->format, "PDS") == 0)
        read_pds_unit(r->name, found);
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
    if (!*found->unit)
        read_first_member(r, dataset, found);
    /* A BAG names a system of depths, but its band of this name points up. */
    if (strcasecmp(gdal.GDALGetDescription(band), "elevation") == 0)
        found->direction = POINTS_UP;
    return status;
}
