/* A file that GDAL cannot read is decoded into a TIFF in memory, which it can. */
#include "io/rasters/steps.h"

trl_status raster_create_decoded(raster *r, double width, double height, int bands,
                                 GDALDatasetH *decoded, trl_error *error) {
    if (!(width * height * bands <= MAX_DECODED_VALUES))
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it has %.0f by %.0f cells; the limit for this format is %u values in all, so "
                    "convert it to a GeoTIFF",
                    width, height, MAX_DECODED_VALUES);
    /* The address makes the name differ from that of any other raster's. */
    snprintf(r->decoded_name, sizeof r->decoded_name, "/vsimem/terrella-%p.tif", (void *)r);
    /* Otherwise one that is given up is first filled with zeros. */
    char *options[] = {"SPARSE_OK=YES", "INTERLEAVE=BAND", NULL};
    *decoded = gdal.GDALCreate(gdal.GDALGetDriverByName("GTiff"), r->decoded_name, (int)width,
                               (int)height, bands, GDT_Float32, options);
    return *decoded ? TRL_OK : FAIL_MEMORY(error);
}

trl_status raster_write_decoded(GDALDatasetH decoded, int band, const trl_window *window,
                                float *values, trl_error *error) {
    int width = (int)window->width;
    int height = (int)window->height;
    CPLErr outcome = gdal.GDALRasterIOEx(gdal.GDALGetRasterBand(decoded, band), GF_Write,
                                         (int)window->x, (int)window->y, width, height, values,
                                         width, height, GDT_Float32, 0, 0, NULL);
    return outcome == CE_None ? TRL_OK : FAIL_MEMORY(error);
}
