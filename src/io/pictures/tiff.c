#include "io/pictures/tiff.h"

#include "io/gdal/scope.h"
#include "io/pictures/write.h"

#include <math.h>

static void describe_values(GDALDatasetH dataset, const tiff_image *image) {
    GDALRasterBandH first = gdal.GDALGetRasterBand(dataset, 1);
    if (image->geotransform)
        gdal.GDALSetGeoTransform(dataset, (double *)image->geotransform);
    if (image->system)
        gdal.GDALSetSpatialRef(dataset, image->system);
    if (image->metadata)
        gdal.GDALSetMetadata(dataset, image->metadata, NULL);
    if (image->unit)
        gdal.GDALSetRasterUnitType(first, image->unit);
    if (image->type == GDT_Float32 && image->bands == 1)
        gdal.GDALSetRasterNoDataValue(first, NAN);
}

static bool create_tiff(const char *path, const tiff_image *image) {
    static char *plain[] = {"BIGTIFF=IF_SAFER", NULL};
    static char *compressed[] = {"BIGTIFF=IF_SAFER", "COMPRESS=DEFLATE", "ZLEVEL=1", NULL};
    int width = (int)image->width;
    int height = (int)image->height;
    int bands = (int)image->bands;
    GDALDatasetH dataset =
        gdal.GDALCreate(gdal.GDALGetDriverByName("GTiff"), path, width, height, bands, image->type,
                        image->type == GDT_Float32 ? plain : compressed);
    if (!dataset)
        return false;
    describe_values(dataset, image);
    GSpacing value_bytes = image->type == GDT_UInt16 ? sizeof(uint16_t) : sizeof(uint32_t);
    CPLErr outcome = gdal.GDALDatasetRasterIOEx(
        dataset, GF_Write, 0, 0, width, height, (void *)image->values, width, height, image->type,
        bands, NULL, value_bytes * bands, 0, value_bytes, NULL);
    gdal.GDALClose(dataset);
    return outcome == CE_None;
}

/* It is made in memory, so that it takes the same way to disk as every other file. */
trl_status write_tiff(const char *file, const tiff_image *image, trl_error *error) {
    TRY(picture_check(file, image->values, image->width, image->height, error));
    if (!image->bands || image->bands > UINT16_MAX)
        return FAIL(error, TRL_ERROR_ARGUMENT, "cannot write %s: it has %u bands", file,
                    image->bands);
    TRY(gdal_load(error));

    /* The address makes the name differ from that of any other thread's. */
    char memory_path[64];
    snprintf(memory_path, sizeof memory_path, "/vsimem/terrella-%p.tif", (const void *)image);
    gdal_scope scope;
    gdal_enter(&scope);
    bool created = create_tiff(memory_path, image);
    vsi_l_offset size = 0;
    GByte *bytes = gdal.VSIGetMemFileBuffer(memory_path, &size, TRUE);
    gdal_leave();

    trl_status status;
    if (created && bytes && !scope.failed)
        status = trl_write_file(file, bytes, size, error);
    else
        status = FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", file,
                      gdal_reason(&scope, "out of memory"));
    gdal.VSIFree(bytes);
    return status;
}

trl_status trl_write_floats(const char *file, uint32_t width, uint32_t height, uint32_t bands,
                            const float *values, trl_error *error) {
    tiff_image image = {
        .width = width, .height = height, .bands = bands, .type = GDT_Float32, .values = values};
    return write_tiff(file, &image, error);
}

trl_status trl_write_words(const char *file, uint32_t width, uint32_t height, uint32_t bands,
                           const uint32_t *values, trl_error *error) {
    tiff_image image = {
        .width = width, .height = height, .bands = bands, .type = GDT_UInt32, .values = values};
    return write_tiff(file, &image, error);
}
