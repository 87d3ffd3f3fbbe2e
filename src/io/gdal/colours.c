#include "io/gdal/colours.h"

#include "base/colour.h"
#include "base/maths.h"

#include <string.h>

#define ALPHA 3 /* its place in a pixel */

/* Satellite products store reflectance times this. Clouds and snow can be somewhat brighter, so a
 * file is taken for one if its brightest value needs 13 or 14 bits. */
#define REFLECTANCE_WHITE 10000
#define MAX_12_BITS 4095
#define MAX_14_BITS 16383

/* Floats that all lie below this are taken to run from 0 to 1. */
#define UNIT_RANGE_LIMIT 2

static GDALRasterBandH band_of(GDALDatasetH dataset, const colour_bands *how, int channel) {
    return gdal.GDALGetRasterBand(dataset, how->bands[channel]);
}

static double brightest_value(GDALDatasetH dataset, const colour_bands *how) {
    double brightest = 0;
    for (int channel = 0; channel < 3; channel++) {
        double range[2] = {0, 0};
        gdal.GDALComputeRasterMinMax(band_of(dataset, how, channel), TRUE, range);
        brightest = greater(brightest, range[1]);
    }
    return brightest;
}

static double white_of(GDALDatasetH dataset, const colour_bands *how) {
    GDALRasterBandH red = band_of(dataset, how, 0);
    GDALDataType type = gdal.GDALGetRasterDataType(red);
    if (type == GDT_Byte) {
        const char *bits = gdal.GDALGetMetadataItem(red, "NBITS", "IMAGE_STRUCTURE");
        return bits ? exp2(gdal.CPLAtof(bits)) - 1 : UINT8_MAX;
    }
    if (type == GDT_UInt16 && strcmp(dataset_format(dataset), "PNG") == 0)
        return UINT16_MAX;

    double brightest = brightest_value(dataset, how);
    if (gdal.GDALDataTypeIsFloating(type) && brightest < UNIT_RANGE_LIMIT)
        return 1;
    if (brightest > MAX_12_BITS && brightest <= MAX_14_BITS)
        return REFLECTANCE_WHITE;
    /* Other sensors fill a whole number of bits. */
    double bits = ceil(log2(greater(brightest, UINT8_MAX) + 1));
    return exp2(bits) - 1;
}

/* With fewer than three bands it is grey. Otherwise they are in order, unless they say not. */
static void choose_bands(GDALDatasetH dataset, int bands[3]) {
    int count = gdal.GDALGetRasterCount(dataset);
    for (int channel = 0; channel < 3; channel++)
        bands[channel] = count < 3 ? 1 : channel + 1;
    if (count < 3)
        return;
    for (int band = 1; band <= count; band++) {
        GDALColorInterp meaning =
            gdal.GDALGetRasterColorInterpretation(gdal.GDALGetRasterBand(dataset, band));
        if (meaning >= GCI_RedBand && meaning <= GCI_BlueBand)
            bands[meaning - GCI_RedBand] = band;
    }
}

static void copy_palette(GDALColorTableH table, uint8_t palette[PALETTE_SIZE][4]) {
    int count = gdal.GDALGetColorEntryCount(table);
    for (int k = 0; k < MIN(count, PALETTE_SIZE); k++) {
        const GDALColorEntry *entry = gdal.GDALGetColorEntry(table, k);
        palette[k][0] = (uint8_t)entry->c1;
        palette[k][1] = (uint8_t)entry->c2;
        palette[k][2] = (uint8_t)entry->c3;
        palette[k][ALPHA] = (uint8_t)entry->c4;
    }
}

void colour_bands_choose(GDALDatasetH dataset, bool linear, colour_bands *how) {
    *how = (colour_bands){0};
    choose_bands(dataset, how->bands);
    GDALRasterBandH first = gdal.GDALGetRasterBand(dataset, 1);
    GDALColorTableH table = gdal.GDALGetRasterColorTable(first);
    how->has_palette = table != NULL;
    if (table)
        copy_palette(table, how->palette);
    how->white = table ? UINT8_MAX : white_of(dataset, how);
    bool unit_floats =
        how->white == 1 && gdal.GDALDataTypeIsFloating(gdal.GDALGetRasterDataType(first));
    how->linear = linear || unit_floats || how->white == REFLECTANCE_WHITE;
}

/* For values that are 8-bit sRGB already. */
static bool read_unscaled(GDALDatasetH dataset, const colour_bands *how, const trl_window *window,
                          uint8_t *pixels) {
    /* Formats that are read in order are far faster with all bands at once. */
    if (window->level == 0) {
        int bands[3] = {how->bands[0], how->bands[1], how->bands[2]};
        int width = (int)window->width;
        int height = (int)window->height;
        return gdal.GDALDatasetRasterIO(dataset, GF_Read, (int)window->x, (int)window->y, width,
                                        height, pixels, width, height, GDT_Byte, 3, bands,
                                        CELL_BYTES, 0, 1) == CE_None;
    }
    for (int channel = 0; channel < 3; channel++)
        if (!read_band(band_of(dataset, how, channel), window, GDT_Byte, pixels + channel,
                       CELL_BYTES))
            return false;
    return true;
}

static bool read_scaled(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                        const trl_window *window, uint8_t *pixels) {
    size_t count = window_cells(window);
    float *values = NEW_RAW(host, float, count);
    bool read = values != NULL;
    for (int channel = 0; channel < 3 && read; channel++) {
        read =
            read_band(band_of(dataset, how, channel), window, GDT_Float32, values, sizeof *values);
        uint8_t *to = pixels + channel;
        for (size_t k = 0; k < count && read; k++) {
            double brightness = values[k] / how->white;
            to[CELL_BYTES * k] =
                how->linear ? srgb_from_linear(brightness) : byte_from_unit((float)brightness);
        }
    }
    host_free(host, values);
    return read;
}

/* A no-data value makes a void only where every band has it. */
static bool read_alpha(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                       const trl_window *window, uint8_t *pixels) {
    size_t count = window_cells(window);
    int flags = gdal.GDALGetMaskFlags(band_of(dataset, how, 0));
    bool all_opaque = flags & GMF_ALL_VALID;
    for (size_t k = 0; k < count; k++)
        pixels[CELL_BYTES * k + ALPHA] = all_opaque ? UINT8_MAX : 0;
    if (all_opaque)
        return true;

    int mask_count = flags & GMF_PER_DATASET ? 1 : 3;
    uint8_t *mask = NEW_RAW(host, uint8_t, count);
    bool read = mask != NULL;
    for (int channel = 0; channel < mask_count && read; channel++) {
        GDALRasterBandH mask_band = gdal.GDALGetMaskBand(band_of(dataset, how, channel));
        read = read_band(mask_band, window, GDT_Byte, mask, 1);
        for (size_t k = 0; k < count && read; k++) {
            uint8_t *alpha = &pixels[CELL_BYTES * k + ALPHA];
            *alpha = MAX(*alpha, mask[k]);
        }
    }
    host_free(host, mask);
    return read;
}

/* Each pixel's red holds its index. */
static void apply_palette(const colour_bands *how, size_t count, uint8_t *pixels) {
    for (size_t k = 0; k < count; k++) {
        uint8_t *pixel = pixels + CELL_BYTES * k;
        const uint8_t *colour = how->palette[pixel[0]];
        memcpy(pixel, colour, 3);
        pixel[ALPHA] = MIN(pixel[ALPHA], colour[ALPHA]);
    }
}

bool read_colours(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                  const trl_window *window, uint8_t *pixels) {
    bool needs_scaling = how->white != UINT8_MAX || how->linear;
    bool read = needs_scaling ? read_scaled(host, dataset, how, window, pixels)
                              : read_unscaled(dataset, how, window, pixels);
    if (!read || !read_alpha(host, dataset, how, window, pixels))
        return false;
    if (how->has_palette)
        apply_palette(how, window_cells(window), pixels);
    return true;
}
