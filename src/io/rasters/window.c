/* From a dataset's cells to a source's. */
#include "io/rasters/steps.h"

#include <string.h>

/* A value that is one of the classes becomes 1, and any other 0. */
static void select_classes(const raster *r, size_t count, float *values) {
    for (size_t k = 0; k < count; k++) {
        bool listed = false;
        for (size_t c = 0; c < r->class_count; c++)
            listed |= values[k] == (float)r->classes[c];
        values[k] = listed ? 1.0f : 0.0f;
    }
}

static void clear_missing(const raster *r, size_t count, float *values) {
    for (size_t k = 0; k < count; k++)
        values[k] = values[k] == r->missing_value ? NAN : values[k];
}

/* Black is what a gap between tiles reads as, and is 10 km or more below the sea. */
float height_in_colour(height_encoding encoding, const uint8_t pixel[CELL_BYTES]) {
    double number = 65536.0 * pixel[0] + 256.0 * pixel[1] + pixel[2];
    if (number == 0 || pixel[ALPHA] == 0)
        return NAN;
    return (float)(encoding == ENCODING_TERRARIUM ? number / 256 - 32768 : number / 10 - 10000);
}

static bool read_encoded(const raster *r, GDALDatasetH dataset, const trl_window *window,
                         uint8_t *cells) {
    if (!read_colours(&r->host, dataset, &r->colours, window, cells))
        return false;
    size_t count = window_cells(window);
    for (uint8_t *cell = cells; cell < cells + CELL_BYTES * count; cell += CELL_BYTES) {
        float height = height_in_colour(r->encoding, cell);
        if (r->has_nodata && height == (float)r->nodata)
            height = NAN;
        memcpy(cell, &height, sizeof height);
    }
    return true;
}

static bool read_as_stored(const raster *r, GDALDatasetH dataset, const trl_window *window,
                           void *cells) {
    if (r->use == TRL_USE_IMAGERY)
        return read_colours(&r->host, dataset, &r->colours, window, cells);
    if (r->encoding)
        return read_encoded(r, dataset, window, cells);
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->band);
    if (!read_values(&r->host, band, r->has_nodata ? &r->nodata : NULL, window, cells))
        return false;
    if (!isnan(r->missing_value))
        clear_missing(r, window_cells(window), cells);
    if (r->class_count)
        select_classes(r, window_cells(window), cells);
    return !r->finds_voids || raster_clear_undeclared_voids(r, band, window, cells);
}

static bool read_transposed(const raster *r, GDALDatasetH dataset, const trl_window *window,
                            uint8_t *cells) {
    trl_window turned = {window->level, window->y, window->x, window->height, window->width};
    uint8_t *stored = gdal_buffer(&r->host, window_cells(window), CELL_BYTES);
    bool read = stored && read_as_stored(r, dataset, &turned, stored);
    for (size_t y = 0; y < window->height && read; y++)
        for (size_t x = 0; x < window->width; x++)
            memcpy(cells + CELL_BYTES * (y * window->width + x),
                   stored + CELL_BYTES * (x * window->height + y), CELL_BYTES);
    host_free(&r->host, stored);
    return read;
}

bool raster_read_window(const raster *r, GDALDatasetH dataset, const trl_window *window,
                        void *cells) {
    return r->axes.transposed ? read_transposed(r, dataset, window, cells)
                              : read_as_stored(r, dataset, window, cells);
}
