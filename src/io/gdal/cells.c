#include "io/gdal/cells.h"

#include "base/colour.h"
#include "base/maths.h"

#include <string.h>

static double white_of(GDALDatasetH dataset, const colour_bands *how) {
    GDALDataType type = gdal.GDALGetRasterDataType(gdal.GDALGetRasterBand(dataset, how->bands[0]));
    if (type == GDT_Byte) {
        const char *bits = gdal.GDALGetMetadataItem(gdal.GDALGetRasterBand(dataset, how->bands[0]),
                                                    "NBITS", "IMAGE_STRUCTURE");
        return bits ? exp2(gdal.CPLAtof(bits)) - 1 : 255;
    }
    if (type == GDT_UInt16 &&
        strcmp(gdal.GDALGetDriverShortName(gdal.GDALGetDatasetDriver(dataset)), "PNG") == 0)
        return 65535;
    double most = 0;
    for (int k = 0; k < 3; k++) {
        double range[2] = {0, 0};
        gdal.GDALComputeRasterMinMax(gdal.GDALGetRasterBand(dataset, how->bands[k]), TRUE, range);
        most = greater(most, range[1]);
    }
    /* Sensors fill a power of two, or give reflectance times 10,000. */
    if (gdal.GDALDataTypeIsFloating(type) && most < 2)
        return 1;
    return most > 4095 && most <= 16383 ? 10000 : exp2(ceil(log2(greater(most, 255) + 1))) - 1;
}

void colour_bands_choose(GDALDatasetH dataset, bool linear, colour_bands *how) {
    int count = gdal.GDALGetRasterCount(dataset);
    *how = (colour_bands){.bands = {1, count >= 3 ? 2 : 1, count >= 3 ? 3 : 1}};
    for (int k = 1; k <= count && count >= 3; k++) {
        GDALColorInterp meaning =
            gdal.GDALGetRasterColorInterpretation(gdal.GDALGetRasterBand(dataset, k));
        if (meaning >= GCI_RedBand && meaning <= GCI_BlueBand)
            how->bands[meaning - GCI_RedBand] = k;
    }
    GDALColorTableH table = gdal.GDALGetRasterColorTable(gdal.GDALGetRasterBand(dataset, 1));
    how->has_palette = table != NULL;
    for (int k = 0; table && k < MIN(gdal.GDALGetColorEntryCount(table), 256); k++) {
        const GDALColorEntry *c = gdal.GDALGetColorEntry(table, k);
        memcpy(how->palette[k],
               (uint8_t[]){(uint8_t)c->c1, (uint8_t)c->c2, (uint8_t)c->c3, (uint8_t)c->c4}, 4);
    }
    how->white = table ? 255 : white_of(dataset, how);
    how->linear = linear ||
                  (how->white == 1 && gdal.GDALDataTypeIsFloating(gdal.GDALGetRasterDataType(
                                          gdal.GDALGetRasterBand(dataset, 1)))) ||
                  how->white == 10000;
}

/* Part of a window's side: `count` cells from `first`, which stand for the file's from `start`. */
typedef struct stretch {
    int first, count, start;
} stretch;

/* A coarse level's last cell can hang over the file's edge. It is read apart from the others, and
 * moved inside: cut short, it would be fetched from a finer overview. */
static void split_side(uint32_t from, uint32_t count, uint32_t level, int extent,
                       stretch parts[2]) {
    int whole = MIN((int)count, (extent >> level) - (int)from);
    parts[0] = (stretch){0, whole, (int)(from << level)};
    parts[1] = (stretch){whole, (int)count - whole, extent - (1 << level)};
}

/* `step` is the bytes from one cell to the next. */
static bool read_band(GDALRasterBandH band, const trl_window *w, GDALDataType type, void *to,
                      int step) {
    stretch across[2], down[2];
    split_side(w->x, w->width, w->level, gdal.GDALGetRasterBandXSize(band), across);
    split_side(w->y, w->height, w->level, gdal.GDALGetRasterBandYSize(band), down);
    GSpacing row = (GSpacing)step * w->width;
    for (int k = 0; k < 4; k++) {
        stretch x = across[k % 2], y = down[k / 2];
        /* Without these fractions, a window is rounded to the cells of the overview. */
        GDALRasterIOExtraArg exact = {.nVersion = RASTERIO_EXTRA_ARG_CURRENT_VERSION,
                                      .bFloatingPointWindowValidity = w->level > 0,
                                      .dfXOff = x.start,
                                      .dfYOff = y.start,
                                      .dfXSize = x.count << w->level,
                                      .dfYSize = y.count << w->level};
        if (x.count && y.count &&
            gdal.GDALRasterIOEx(band, GF_Read, x.start, y.start, x.count << w->level,
                                y.count << w->level,
                                (uint8_t *)to + y.first * row + (GSpacing)x.first * step, x.count,
                                y.count, type, step, row, &exact) != CE_None)
            return false;
    }
    return true;
}

static bool read_bytes(GDALDatasetH dataset, const colour_bands *how, const trl_window *w,
                       uint8_t *pixels) {
    int bands[3] = {how->bands[0], how->bands[1], how->bands[2]};
    /* Formats that are read in order are far faster with all bands at once. */
    if (!w->level)
        return gdal.GDALDatasetRasterIO(dataset, GF_Read, (int)w->x, (int)w->y, (int)w->width,
                                        (int)w->height, pixels, (int)w->width, (int)w->height,
                                        GDT_Byte, 3, bands, 4, 0, 1) == CE_None;
    for (int c = 0; c < 3; c++)
        if (!read_band(gdal.GDALGetRasterBand(dataset, bands[c]), w, GDT_Byte, pixels + c, 4))
            return false;
    return true;
}

static bool read_scaled(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                        const trl_window *window, uint8_t *pixels) {
    size_t count = (size_t)window->width * window->height;
    float *values = NEW_RAW(host, float, count);
    bool read = values != NULL;
    for (size_t c = 0; c < 3 && read; c++) {
        read = read_band(gdal.GDALGetRasterBand(dataset, how->bands[c]), window, GDT_Float32,
                         values, 4);
        for (size_t k = 0; k < count && read; k++)
            pixels[4 * k + c] = how->linear ? srgb_from_linear(values[k] / how->white)
                                            : byte_from_unit((float)(values[k] / how->white));
    }
    host_free(host, values);
    return read;
}

/* A no-data value makes a void only where every band has it. */
static bool read_alpha(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                       const trl_window *window, uint8_t *pixels) {
    size_t count = (size_t)window->width * window->height;
    int flags = gdal.GDALGetMaskFlags(gdal.GDALGetRasterBand(dataset, how->bands[0]));
    for (size_t k = 0; k < count; k++)
        pixels[4 * k + 3] = flags & GMF_ALL_VALID ? 255 : 0;
    if (flags & GMF_ALL_VALID)
        return true;
    uint8_t *mask = NEW_RAW(host, uint8_t, count);
    bool read = mask != NULL;
    for (int c = 0; c < (flags & GMF_PER_DATASET ? 1 : 3) && read; c++) {
        read = read_band(gdal.GDALGetMaskBand(gdal.GDALGetRasterBand(dataset, how->bands[c])),
                         window, GDT_Byte, mask, 1);
        for (size_t k = 0; k < count && read; k++)
            pixels[4 * k + 3] = MAX(pixels[4 * k + 3], mask[k]);
    }
    host_free(host, mask);
    return read;
}

bool read_colours(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                  const trl_window *w, uint8_t *pixels) {
    bool read = how->white != 255 || how->linear ? read_scaled(host, dataset, how, w, pixels)
                                                 : read_bytes(dataset, how, w, pixels);
    if (!read || !read_alpha(host, dataset, how, w, pixels))
        return false;
    for (uint8_t *p = pixels; how->has_palette && p < pixels + (size_t)4 * w->width * w->height;
         p += 4) {
        uint8_t alpha = MIN(p[3], how->palette[p[0]][3]);
        memcpy(p, how->palette[p[0]], 3);
        p[3] = alpha;
    }
    return true;
}

bool read_values(const trl_host *host, GDALRasterBandH band, const double *nodata,
                 const trl_window *window, float *values) {
    size_t count = (size_t)window->width * window->height;
    if (!read_band(band, window, GDT_Float32, values, 4))
        return false;
    /* -32768 marks a void in so many files that do not declare it, and is no real height. */
    float void_value = nodata && fabs(*nodata) < 1e30 ? (float)*nodata : NAN;
    for (size_t k = 0; k < count; k++)
        values[k] = values[k] == void_value || values[k] == -32768 ? NAN : values[k];
    if (!(gdal.GDALGetMaskFlags(band) & GMF_PER_DATASET))
        return true;
    uint8_t *mask = NEW_RAW(host, uint8_t, count);
    bool read = mask && read_band(gdal.GDALGetMaskBand(band), window, GDT_Byte, mask, 1);
    for (size_t k = 0; k < count && read; k++)
        values[k] = mask[k] ? values[k] : NAN;
    host_free(host, mask);
    return read;
}
