/* What a raster's values mean. A world reads each as value * source.scale + source.offset. */
#include "base/maths.h"
#include "io/rasters/steps.h"

#include <string.h>

/* 0 if the unit is unknown. */
static double metres_in(const char *unit) {
    static const struct {
        const char *names;
        double metres;
    } units[] = {{"|m|metre|metres|meter|meters|", 1},
                 {"|ft|foot|feet|international foot|", 0.3048},
                 {"|us-ft|ftus|us survey foot|us survey feet|foot_us|", 1200.0 / 3937},
                 {"|km|kilometre|kilometres|kilometer|kilometers|", 1000},
                 {"|dm|decimetre|decimeter|", 0.1},
                 {"|cm|centimetre|centimetres|centimeter|centimeters|", 0.01},
                 {"|mm|millimetre|millimetres|millimeter|millimeters|", 0.001}};
    char wanted[40];
    snprintf(wanted, sizeof wanted, "|%s|", unit);
    for (size_t k = 0; k < COUNT_OF(units); k++)
        if (strcasestr(units[k].names, wanted))
            return units[k].metres;
    return 0;
}

static bool is_red(GDALRasterBandH band) {
    return gdal.GDALGetRasterColorInterpretation(band) == GCI_RedBand;
}

/* Stretches the type's least and greatest value, or for floats 0 and 1, over the range. */
static trl_status apply_height_range(raster *r, const double range[2], trl_error *error) {
    if (!(range[0] < range[1]))
        return FAIL(error, TRL_ERROR_ARGUMENT, "height_range must ascend");
    bool floating = gdal.GDALDataTypeIsFloating(r->type);
    double span = floating ? 1 : exp2(gdal.GDALGetDataTypeSizeBits(r->type)) - 1;
    double values_below_zero = !floating && gdal.GDALDataTypeIsSigned(r->type) ? (span + 1) / 2 : 0;
    r->source.scale = (range[1] - range[0]) / span;
    r->source.offset = range[0] + values_below_zero * r->source.scale;
    return TRL_OK;
}

/* A file's own unit may be empty or unknown. */
static void apply_unit(raster *r, const char *unit) {
    double metres = metres_in(unit);
    snprintf(r->unit, sizeof r->unit, "%s", metres > 0 ? unit : "m (assumed)");
    if (metres > 0) {
        r->source.scale *= metres;
        r->source.offset *= metres;
    } else if (*unit) {
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: its unit \"%s\" is unknown, so heights are assumed to be metres; set "
                 "\"unit\" in a scene file to change that",
                 r->name, unit);
    } else {
        host_log(&r->host, TRL_LOG_NOTE,
                 "%s: it names no unit, so heights are assumed to be metres; set \"unit\" or "
                 "\"height_range\" in a scene file to change that",
                 r->name);
    }
}

static trl_status interpret_heights(raster *r, const trl_raster_desc *desc, GDALRasterBandH band,
                                    trl_error *error) {
    bool has_range = desc->height_range[0] != 0 || desc->height_range[1] != 0;
    if (has_range)
        TRY(apply_height_range(r, desc->height_range, error));
    if (desc->unit && metres_in(desc->unit) == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the unit \"%s\" is unknown; use m, ft, us-ft, km, cm or mm", desc->unit);
    if (desc->unit)
        apply_unit(r, desc->unit);
    else
        apply_unit(r, has_range ? "m" : gdal.GDALGetRasterUnitType(band));

    if (!desc->band && is_red(band))
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: it is a colour picture, and its red is taken for heights; to drape it over "
                 "the ground, list it under \"imagery\" in a scene file",
                 r->name);
    if (r->type == GDT_Byte)
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: it has only 8 bits a cell, so slopes will show as steps; use a 16-bit or "
                 "float copy if there is one",
                 r->name);
    return TRL_OK;
}

static void interpret_imagery(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset) {
    colour_bands_choose(dataset, desc->linear, &r->colours);
    if (r->type != GDT_Byte)
        host_log(&r->host, TRL_LOG_NOTE,
                 "%s: white is assumed to be %g, in %s; convert it to 8-bit sRGB to choose "
                 "yourself",
                 r->name, r->colours.white, r->colours.linear ? "linear light" : "sRGB");
}

static trl_status interpret_mask(raster *r, const trl_raster_desc *desc, GDALRasterBandH band,
                                 trl_error *error) {
    if (desc->class_count) {
        r->classes = NEW(&r->host, double, desc->class_count);
        if (!r->classes)
            return FAIL_MEMORY(error);
        memcpy(r->classes, desc->classes, desc->class_count * sizeof *r->classes);
        r->class_count = desc->class_count;
        r->source.scale = 1;
        r->source.offset = 0;
    } else if (r->type == GDT_Byte && r->source.scale == 1) {
        /* It is either 0 and 1, or a grey picture. */
        double range[2] = {0, 0};
        gdal.GDALComputeRasterMinMax(band, TRUE, range);
        if (range[1] > 1)
            r->source.scale = 1.0 / UINT8_MAX;
    }
    return TRL_OK;
}

trl_status raster_interpret_values(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                   trl_error *error) {
    r->band = desc->band ? (int)MIN(desc->band, INT32_MAX) : 1;
    if (r->band > gdal.GDALGetRasterCount(dataset))
        return FAIL(error, TRL_ERROR_FORMAT, "it has no band %d", r->band);
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->band);
    if (r->detect_imagery && (has_ending(r->name, JPEG_ENDINGS) || is_red(band)))
        r->use = TRL_USE_IMAGERY;
    r->type = gdal.GDALGetRasterDataType(band);
    if (gdal.GDALDataTypeIsComplex(r->type))
        return FAIL(error, TRL_ERROR_FORMAT, "its values are complex numbers");

    int file_has_nodata = 0;
    r->nodata =
        desc->nodata ? *desc->nodata : gdal.GDALGetRasterNoDataValue(band, &file_has_nodata);
    r->has_nodata = desc->nodata || file_has_nodata;
    r->source.scale = gdal.GDALGetRasterScale(band, NULL);
    r->source.offset = gdal.GDALGetRasterOffset(band, NULL);

    if (r->use == TRL_USE_ELEVATION)
        return interpret_heights(r, desc, band, error);
    if (r->use == TRL_USE_MASK)
        return interpret_mask(r, desc, band, error);
    interpret_imagery(r, desc, dataset);
    return TRL_OK;
}
