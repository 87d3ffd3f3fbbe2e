/* Reading a window of one of GDAL's bands. */
#ifndef IO_GDAL_CELLS_H
#define IO_GDAL_CELLS_H

#include "io/gdal/scope.h"

#include <terrella/terrella.h>

/* Once it is read, a cell is a float, or red, green, blue and alpha. */
#define CELL_BYTES 4

/* A value as large as this is no height: it marks a void. */
#define HUGE_CELL_VALUE 1e30

/* This marks a void in so many files that do not declare it, and is no real height. */
#define UNDECLARED_VOID (-32768)

/* A whole file is read in strips this high, which keeps the working memory small. */
#define STRIP_ROWS 64

static inline size_t window_cells(const trl_window *window) {
    return (size_t)window->width * window->height;
}

/* The short name of the driver that opened it, such as "GTiff". */
static inline const char *dataset_format(GDALDatasetH dataset) {
    return gdal.GDALGetDriverShortName(gdal.GDALGetDatasetDriver(dataset));
}

/* An item of a band's metadata, or "". */
static inline const char *band_item(GDALRasterBandH band, const char *key) {
    const char *value = gdal.GDALGetMetadataItem(band, key, NULL);
    return value ? value : "";
}

/* `stride` is the bytes from one cell to the next in `cells`. False on failure. */
bool read_band(GDALRasterBandH band, const trl_window *window, GDALDataType type, void *cells,
               int stride);

/* A void, by the band's mask or by `nodata` unless that is NULL, is NaN. False on failure. */
bool read_values(const trl_host *host, GDALRasterBandH band, const double *nodata,
                 const trl_window *window, float *values);

#endif
