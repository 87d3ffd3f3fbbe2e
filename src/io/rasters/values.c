/* What a raster's values mean. */
#include "io/rasters/raster.h"

#include "base/maths.h"

#include <string.h>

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

static trl_status scale_heights(raster *r, const trl_raster_desc *d, GDALRasterBandH band,
                                trl_error *error) {
    trl_source *s = &r->source;
    bool ranged = d->height_range[0] != 0 || d->height_range[1] != 0;
    if (ranged) {
        if (!(d->height_range[0] < d->height_range[1]))
            return FAIL(error, TRL_ERROR_ARGUMENT, "height_range must ascend");
        double span = gdal.GDALDataTypeIsFloating(r->type)
                          ? 1
                          : exp2(gdal.GDALGetDataTypeSizeBits(r->type)) - 1;
        s->scale = (d->height_range[1] - d->height_range[0]) / span;
        s->offset =
            d->height_range[0] +
            (gdal.GDALDataTypeIsSigned(r->type) && span > 1 ? (span + 1) / 2 * s->scale : 0);
    }
    const char *unit = d->unit ? d->unit : ranged ? "m" : gdal.GDALGetRasterUnitType(band);
    double metres = metres_in(unit);
    if (d->unit && metres == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the unit \"%s\" is unknown; use m, ft, us-ft, km, cm or mm", unit);
    snprintf(r->unit, sizeof r->unit, "%s", metres > 0 ? unit : "m (assumed)");
    if (metres == 0 && *unit)
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: its unit \"%s\" is unknown, so heights are assumed to be metres; set "
                 "\"unit\" in a scene file to change that",
                 r->name, unit);
    else if (metres == 0)
        host_log(&r->host, TRL_LOG_NOTE,
                 "%s: it names no unit, so heights are assumed to be metres; set \"unit\" or "
                 "\"height_range\" in a scene file to change that",
                 r->name);
    s->scale *= metres > 0 ? metres : 1;
    s->offset *= metres > 0 ? metres : 1;
    if (!d->band && gdal.GDALGetRasterColorInterpretation(band) == GCI_RedBand)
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

trl_status raster_values(raster *r, const trl_raster_desc *d, GDALDatasetH dataset,
                         trl_error *error) {
    r->band = d->band ? (int)MIN(d->band, INT32_MAX) : 1;
    if (r->band > gdal.GDALGetRasterCount(dataset))
        return FAIL(error, TRL_ERROR_FORMAT, "it has no band %d", r->band);
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->band);
    if (r->use_as_found && (has_ending(r->name, ".jpg .jpeg") ||
                            gdal.GDALGetRasterColorInterpretation(band) == GCI_RedBand))
        r->use = TRL_USE_IMAGERY;
    r->type = gdal.GDALGetRasterDataType(band);
    if (gdal.GDALDataTypeIsComplex(r->type))
        return FAIL(error, TRL_ERROR_FORMAT, "its values are complex numbers");
    int declared = 0;
    r->nodata = d->nodata ? *d->nodata : gdal.GDALGetRasterNoDataValue(band, &declared);
    r->has_nodata = d->nodata || declared;
    r->source.scale = gdal.GDALGetRasterScale(band, NULL);
    r->source.offset = gdal.GDALGetRasterOffset(band, NULL);
    if (r->use == TRL_USE_ELEVATION)
        return scale_heights(r, d, band, error);
    if (r->use == TRL_USE_IMAGERY) {
        colour_bands_choose(dataset, d->linear, &r->colours);
        if (r->type != GDT_Byte)
            host_log(
                &r->host, TRL_LOG_NOTE,
                "%s: white is assumed to be %g, in %s; convert it to 8-bit sRGB to choose yourself",
                r->name, r->colours.white, r->colours.linear ? "linear light" : "sRGB");
    } else if (d->class_count) {
        if (!(r->classes = NEW(&r->host, double, d->class_count)))
            return FAIL_MEMORY(error);
        memcpy(r->classes, d->classes, d->class_count * sizeof(double));
        r->class_count = d->class_count, r->source.scale = 1, r->source.offset = 0;
    } else if (r->type == GDT_Byte && r->source.scale == 1) {
        double range[2] = {0, 0};
        gdal.GDALComputeRasterMinMax(band, TRUE, range);
        r->source.scale = range[1] > 1 ? 1.0 / 255 : 1;
    }
    return TRL_OK;
}
