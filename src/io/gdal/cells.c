#include "io/gdal/cells.h"

#include "base/maths.h"

/* Part of a window's side. */
typedef struct stretch {
    int first, count; /* in the window's cells */
    int file_start;   /* in the file's cells, which are finer unless the level is 0 */
} stretch;

/* A coarse level's last cell can hang over the file's edge. It is read apart from the others, and
 * moved inside: cut short, it would be fetched from a finer overview. */
static void split_side(uint32_t from, uint32_t count, uint32_t level, int file_side,
                       stretch parts[2]) {
    int inside = MIN((int)count, (file_side >> level) - (int)from);
    parts[0] = (stretch){.first = 0, .count = inside, .file_start = (int)(from << level)};
    parts[1] = (stretch){
        .first = inside, .count = (int)count - inside, .file_start = file_side - (1 << level)};
}

static bool read_part(GDALRasterBandH band, const trl_window *window, stretch across, stretch down,
                      GDALDataType type, uint8_t *cells, int stride) {
    if (!across.count || !down.count)
        return true;
    int file_width = across.count << window->level;
    int file_height = down.count << window->level;
    /* Without these fractions, a window is rounded to the cells of the overview. */
    GDALRasterIOExtraArg exact = {.nVersion = RASTERIO_EXTRA_ARG_CURRENT_VERSION,
                                  .bFloatingPointWindowValidity = window->level > 0,
                                  .dfXOff = across.file_start,
                                  .dfYOff = down.file_start,
                                  .dfXSize = file_width,
                                  .dfYSize = file_height};
    GSpacing row_stride = (GSpacing)stride * window->width;
    uint8_t *first = cells + down.first * row_stride + (GSpacing)across.first * stride;
    return gdal.GDALRasterIOEx(band, GF_Read, across.file_start, down.file_start, file_width,
                               file_height, first, across.count, down.count, type, stride,
                               row_stride, &exact) == CE_None;
}

bool read_band(GDALRasterBandH band, const trl_window *window, GDALDataType type, void *cells,
               int stride) {
    stretch across[2], down[2];
    split_side(window->x, window->width, window->level, gdal.GDALGetRasterBandXSize(band), across);
    split_side(window->y, window->height, window->level, gdal.GDALGetRasterBandYSize(band), down);
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++)
            if (!read_part(band, window, across[x], down[y], type, cells, stride))
                return false;
    return true;
}

static bool apply_mask(const trl_host *host, GDALRasterBandH band, const trl_window *window,
                       float *values) {
    size_t count = window_cells(window);
    uint8_t *mask = gdal_buffer(host, count, sizeof *mask);
    bool read = mask && read_band(gdal.GDALGetMaskBand(band), window, GDT_Byte, mask, 1);
    for (size_t k = 0; k < count && read; k++)
        values[k] = mask[k] ? values[k] : NAN;
    host_free(host, mask);
    return read;
}

bool read_values(const trl_host *host, GDALRasterBandH band, const double *nodata,
                 const trl_window *window, float *values) {
    if (!read_band(band, window, GDT_Float32, values, sizeof *values))
        return false;
    /* A huge one may not fit a float, and is a void already. */
    float declared_void = nodata && fabs(*nodata) < HUGE_CELL_VALUE ? (float)*nodata : NAN;
    size_t count = window_cells(window);
    for (size_t k = 0; k < count; k++)
        values[k] = values[k] == declared_void || values[k] == UNDECLARED_VOID ? NAN : values[k];
    bool has_mask = gdal.GDALGetMaskFlags(band) & GMF_PER_DATASET;
    return !has_mask || apply_mask(host, band, window, values);
}
