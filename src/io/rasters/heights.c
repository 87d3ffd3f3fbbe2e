/* From stored values to metres above the body: value * source.scale + source.offset. */
#include "base/maths.h"
#include "io/common/bodies.h"
#include "io/rasters/units.h"
#include "io/rasters/vertical.h"

#include <string.h>

#define METRES_PER_KM 1000

/* As fractions of a body's radius: no height is above the first, and radii lie between the others,
 * even on an asteroid. */
#define MAX_HEIGHT 0.5
#define MIN_RADIUS 0.15
#define MAX_RADIUS 2

/* The radii of the Moon and Mars stay within this fraction of their mean. */
#define RADII_TOLERANCE 0.015

/* With no unit, radii in km could be a plain's heights in metres. Past the first reach, in metres,
 * that is in doubt. No plain has the second, which is a fraction of the body's radius. */
#define MIN_KM_RADII_REACH 100e3
#define MAX_PLAIN_REACH 0.5
#define KM_OFFSET_TOLERANCE 1e-3

static bool has_height_range(const trl_raster_desc *desc) {
    return desc->height_range[0] != 0 || desc->height_range[1] != 0;
}

/* Stretches the type's least and greatest value, or for floats 0 and 1, over the range. */
static trl_status apply_height_range(raster *r, const trl_raster_desc *desc, trl_error *error) {
    const double *range = desc->height_range;
    if (desc->scale || desc->offset || desc->encoding)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "height_range sets the scale and the offset, so it takes no scale, offset or "
                    "encoding");
    if (!(range[0] < range[1]))
        return FAIL(error, TRL_ERROR_ARGUMENT, "height_range must ascend");
    bool floating = gdal.GDALDataTypeIsFloating(r->type);
    double span = floating ? 1 : exp2(gdal.GDALGetDataTypeSizeBits(r->type)) - 1;
    double values_below_zero = !floating && gdal.GDALDataTypeIsSigned(r->type) ? (span + 1) / 2 : 0;
    r->source.scale = (range[1] - range[0]) / span;
    r->source.offset = range[0] + values_below_zero * r->source.scale;
    return TRL_OK;
}

static trl_status choose_encoding(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                  trl_error *error) {
    if (strcasecmp(desc->encoding, "terrarium") == 0)
        r->encoding = ENCODING_TERRARIUM;
    else if (strcasecmp(desc->encoding, "terrain-rgb") == 0)
        r->encoding = ENCODING_TERRAIN_RGB;
    else
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the encoding \"%.100s\" is unknown; use terrarium or terrain-rgb",
                    desc->encoding);
    colour_bands_of_picture(dataset, &r->colours);
    bool has_colours = r->colours.has_palette || gdal.GDALGetRasterCount(dataset) >= 3;
    if (r->type != GDT_Byte || !has_colours || desc->band)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "an encoding needs 8-bit red, green and blue, and takes no band");
    /* The file's own is that of a colour. */
    r->has_nodata = desc->nodata != NULL;
    return TRL_OK;
}

static void multiply(raster *r, double factor) {
    r->source.scale *= factor;
    r->source.offset *= factor;
}

static void apply_unit(raster *r, const char *unit, double metres) {
    snprintf(r->unit, sizeof r->unit, "%s", unit);
    r->unit_is_known = metres > 0;
    if (r->unit_is_known)
        multiply(r, metres);
}

/* In metres. It is empty, with `low` above `high`, if no value was found. */
static trl_status sample_heights(const raster *r, GDALDatasetH dataset, sample_effort effort,
                                 value_range *heights, trl_error *error) {
    TRY(raster_sample_range(r, dataset, effort, heights, error));
    if (heights->low <= heights->high) {
        double first = heights->low * r->source.scale + r->source.offset;
        double second = heights->high * r->source.scale + r->source.offset;
        heights->low = lesser(first, second);
        heights->high = greater(first, second);
    }
    return TRL_OK;
}

static trl_status apply_direction(raster *r, GDALDatasetH dataset, const vertical *stated,
                                  trl_error *error) {
    if (stated->direction == POINTS_UP)
        return TRL_OK;
    value_range values;
    TRY(sample_heights(r, dataset, SAMPLE_ALL_OVER, &values, error));
    if (stated->direction == POINTS_DOWN && values.mostly_negative) {
        raster_note(r, TRL_LOG_WARNING,
                    "it says that it holds depths, but most are negative, so they are assumed to "
                    "be heights; set \"scale\": %.10g in a scene file to turn them over",
                    -gdal.GDALGetRasterScale(gdal.GDALGetRasterBand(dataset, r->band), NULL));
    } else if (stated->direction == POINTS_DOWN) {
        multiply(r, -1);
        raster_note(r, TRL_LOG_NOTE,
                    "it holds depths, which are turned into heights; set \"scale\" in a scene file "
                    "to change that");
    } else if (values.high > 0 && !values.mostly_negative) {
        raster_note(r, TRL_LOG_WARNING,
                    "its values are named as depths, but it does not say that they point down, so "
                    "they are assumed to be heights; set \"scale\": %.10g in a scene file to turn "
                    "them over",
                    -gdal.GDALGetRasterScale(gdal.GDALGetRasterBand(dataset, r->band), NULL));
    }
    return TRL_OK;
}

static void warn_of_pictures(const raster *r, const trl_raster_desc *desc, GDALRasterBandH band) {
    if (!desc->band && gdal.GDALGetRasterColorInterpretation(band) == GCI_RedBand)
        raster_note(r, TRL_LOG_WARNING,
                    "it is a colour picture, and its red is taken for heights; if its colours "
                    "encode heights, set \"encoding\" to terrarium or terrain-rgb in a scene file; "
                    "to drape it over the ground, list it under \"imagery\"");
    if (r->type == GDT_Byte)
        raster_note(r, TRL_LOG_WARNING,
                    "it has only 8 bits a cell, so slopes will show as steps; use a 16-bit or "
                    "float copy if there is one");
}

trl_status raster_interpret_heights(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                    trl_error *error) {
    if (desc->unit && metres_in_height(desc->unit) == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the unit \"%s\" is unknown; use m, ft, us-ft, km, dm, cm or mm", desc->unit);
    if (has_height_range(desc))
        TRY(apply_height_range(r, desc, error));
    if (desc->encoding)
        TRY(choose_encoding(r, desc, dataset, error));
    else
        warn_of_pictures(r, desc, gdal.GDALGetRasterBand(dataset, r->band));

    vertical stated = {.unit = "m", .metres = 1};
    if (!has_height_range(desc) && !desc->encoding) {
        r->finds_voids = !desc->nodata && gdal.GDALDataTypeIsSigned(r->type);
        TRY(raster_read_vertical(r, desc, dataset, &stated, error));
    }
    if (desc->unit)
        apply_unit(r, desc->unit, metres_in_height(desc->unit));
    else
        apply_unit(r, stated.unit, stated.metres);
    if (metres_in_height(r->unit) > 0 && metres_in_length(r->unit) == 0 && !desc->unit)
        raster_note(r, TRL_LOG_NOTE,
                    "it holds geopotential, which is divided by standard gravity; set \"unit\" in "
                    "a scene file to change that");
    /* The sign of a given scale says which way the values point. */
    return desc->scale ? TRL_OK : apply_direction(r, dataset, &stated, error);
}

static bool are_radii(const value_range *values, double radius) {
    return values->low > MIN_RADIUS * radius && values->high < MAX_RADIUS * radius &&
           values->high > MAX_HEIGHT * radius;
}

static bool may_be_radii_in_km(const raster *r, const value_range *values, double radius) {
    double km = radius / METRES_PER_KM;
    return !r->unit_is_known && r->source.reach > MIN_KM_RADII_REACH &&
           fabs(values->low / km - 1) < RADII_TOLERANCE &&
           fabs(values->high / km - 1) < RADII_TOLERANCE;
}

/* `radius` gets the one that heights are above, or 0 if there is none. */
static trl_status find_datum(const raster *r, GDALDatasetH dataset, double *radius,
                             trl_error *error) {
    *radius = r->own_radius > 0 ? r->own_radius : r->body.radius;
    if (is_same_body(*radius, TRL_EARTH_RADIUS))
        *radius = TRL_EARTH_RADIUS;
    /* Its offset or its values can give away a body that the file does not name. */
    value_range values = {0};
    if (r->own_radius == 0 && *radius == TRL_EARTH_RADIUS)
        TRY(sample_heights(r, dataset, SAMPLE_ONE_BLOCK, &values, error));
    static const double others[] = {TRL_MOON_RADIUS, TRL_MARS_RADIUS};
    for (size_t k = 0; k < COUNT_OF(others); k++) {
        if (is_same_body(*radius, others[k]))
            continue;
        if (is_same_body(r->source.offset, others[k]))
            *radius = r->source.offset;
        else if (fabs(values.low / others[k] - 1) < RADII_TOLERANCE)
            *radius = others[k];
    }
    return TRL_OK;
}

/* `metres` gets those in the unit of its radii, or 0 if it holds heights. */
static trl_status detect_radii(const raster *r, GDALDatasetH dataset, double radius, double *metres,
                               trl_error *error) {
    *metres = 0;
    bool is_earth = radius == TRL_EARTH_RADIUS;
    double offset = r->source.offset;
    bool offset_is_km = fabs(offset * METRES_PER_KM / radius - 1) < KM_OFFSET_TOLERANCE;
    if (offset_is_km && !r->unit_is_known && !is_earth) {
        *metres = METRES_PER_KM;
        return TRL_OK;
    }
    /* Reading cells would slow the opening of every file of the Earth, and of any small world. */
    bool may_be_radii = offset > MAX_HEIGHT * radius ||
                        (!is_earth && (r->own_radius > 0 || radius > MIN_KM_RADII_REACH));
    if (!may_be_radii)
        return TRL_OK;
    value_range values;
    TRY(sample_heights(r, dataset, SAMPLE_ONE_BLOCK, &values, error));
    if (values.low > values.high)
        values = (value_range){.low = offset, .high = offset};
    else if (are_radii(&values, radius) || may_be_radii_in_km(r, &values, radius))
        TRY(sample_heights(r, dataset, SAMPLE_ALL_OVER, &values, error));
    bool in_km = may_be_radii_in_km(r, &values, radius);
    if (are_radii(&values, radius))
        *metres = 1;
    else if (in_km && r->source.reach > MAX_PLAIN_REACH * radius)
        *metres = METRES_PER_KM;
    else if (in_km)
        raster_note(r, TRL_LOG_WARNING,
                    "its values are taken for heights, but could be radii in km; set \"unit\" in a "
                    "scene file to m or km to settle that");
    return TRL_OK;
}

static trl_status subtract_radius(raster *r, GDALDatasetH dataset, trl_error *error) {
    double radius;
    TRY(find_datum(r, dataset, &radius, error));
    double metres = 0;
    if (radius > 0)
        TRY(detect_radii(r, dataset, radius, &metres, error));
    if (metres == 0)
        return TRL_OK;
    if (!r->unit_is_known)
        apply_unit(r, metres == 1 ? "m" : "km", metres);
    r->source.offset -= radius;
    raster_note(r, TRL_LOG_NOTE,
                "its values are radii, in %s, so %.10g m is taken from them; set \"offset\" in a "
                "scene file to change that",
                r->unit, radius);
    if (r->body.polar_radius > 0 && r->body.polar_radius != r->body.radius)
        raster_note(r, TRL_LOG_WARNING,
                    "its radii hold the body's flattening already; leave out \"polar_radius\"");
    return TRL_OK;
}

trl_status raster_settle_heights(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                 trl_error *error) {
    if (!desc->offset && !has_height_range(desc) && !desc->encoding)
        TRY(subtract_radius(r, dataset, error));
    if (r->unit_is_known)
        return TRL_OK;
    if (*r->unit)
        raster_note(r, TRL_LOG_WARNING,
                    "its unit \"%s\" is unknown, so heights are assumed to be metres; set \"unit\" "
                    "or \"scale\" in a scene file to change that",
                    r->unit);
    else if (!desc->scale)
        raster_note(r, TRL_LOG_NOTE,
                    "it names no unit, so heights are assumed to be metres; set \"unit\" or "
                    "\"height_range\" in a scene file to change that");
    snprintf(r->unit, sizeof r->unit, "m (assumed)");
    return TRL_OK;
}
