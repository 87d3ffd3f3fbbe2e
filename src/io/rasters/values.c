/* What a raster's values mean. A world reads each as value * source.scale + source.offset. */
#include "base/maths.h"
#include "io/rasters/steps.h"

#include <string.h>

static bool is_colour_picture(const raster *r, GDALRasterBandH band) {
    return has_ending(r->name, JPEG_ENDINGS) ||
           gdal.GDALGetRasterColorInterpretation(band) == GCI_RedBand;
}

static trl_status read_scale(raster *r, const trl_raster_desc *desc, GDALRasterBandH band,
                             trl_error *error) {
    if (desc->scale && !(isfinite(*desc->scale) && *desc->scale != 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "scale must be a number other than 0");
    if (desc->offset && !isfinite(*desc->offset))
        return FAIL(error, TRL_ERROR_ARGUMENT, "offset must be a number");
    r->source.scale = desc->scale ? *desc->scale : gdal.GDALGetRasterScale(band, NULL);
    r->source.offset = desc->offset ? *desc->offset : gdal.GDALGetRasterOffset(band, NULL);
    return TRL_OK;
}

static float read_missing_value(const raster *r, GDALRasterBandH band) {
    const char *text = band_item(band, "missing_value");
    char *end;
    double value = gdal.CPLStrtod(text, &end);
    bool is_known = r->has_nodata && value == r->nodata;
    return end != text && !is_known && fabs(value) < HUGE_CELL_VALUE ? (float)value : NAN;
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
    } else if (r->type == GDT_Byte && r->source.scale == 1 && !desc->scale) {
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
    if (r->detect_imagery && is_colour_picture(r, band))
        r->use = TRL_USE_IMAGERY;
    r->type = gdal.GDALGetRasterDataType(band);
    if (gdal.GDALDataTypeIsComplex(r->type))
        return FAIL(error, TRL_ERROR_FORMAT, "its values are complex numbers");

    int file_has_nodata = 0;
    r->nodata =
        desc->nodata ? *desc->nodata : gdal.GDALGetRasterNoDataValue(band, &file_has_nodata);
    r->has_nodata = desc->nodata || file_has_nodata;
    r->missing_value = desc->nodata ? NAN : read_missing_value(r, band);
    TRY(read_scale(r, desc, band, error));

    if (r->use == TRL_USE_ELEVATION)
        return raster_interpret_heights(r, desc, dataset, error);
    if (r->use == TRL_USE_MASK)
        return interpret_mask(r, desc, band, error);
    TRY(raster_choose_bands(r, desc, dataset, error));
    return raster_find_white(r, desc, dataset, error);
}
