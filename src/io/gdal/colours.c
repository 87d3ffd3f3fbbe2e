#include "io/gdal/colours.h"

#include "base/colour.h"
#include "base/maths.h"

#include <string.h>

static GDALRasterBandH band_of(GDALDatasetH dataset, const colour_bands *how, int channel) {
    return gdal.GDALGetRasterBand(dataset, how->bands[channel]);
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

double band_full_scale(GDALRasterBandH band) {
    GDALDataType type = gdal.GDALGetRasterDataType(band);
    if (gdal.GDALDataTypeIsFloating(type))
        return 1;
    const char *stated_bits = gdal.GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    if (stated_bits)
        return exp2(gdal.CPLAtof(stated_bits)) - 1;
    int sign_bits = gdal.GDALDataTypeIsSigned(type) ? 1 : 0;
    return exp2(gdal.GDALGetDataTypeSizeBits(type) - sign_bits) - 1;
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

void colour_bands_of_picture(GDALDatasetH dataset, colour_bands *how) {
    *how = (colour_bands){.nodata = NAN};
    choose_bands(dataset, how->bands);
    GDALRasterBandH first = gdal.GDALGetRasterBand(dataset, 1);
    GDALColorTableH table = gdal.GDALGetRasterColorTable(first);
    how->has_palette = table != NULL;
    if (table)
        copy_palette(table, how->palette);
    how->linear = gdal.GDALDataTypeIsFloating(gdal.GDALGetRasterDataType(first));
    for (int channel = 0; channel < 3; channel++)
        how->white[channel] = table ? UINT8_MAX : band_full_scale(first);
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

/* Leaves an alpha of 0 where a band is not a number, or all three hold the no-data value. */
static bool read_scaled(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                        const trl_window *window, uint8_t *pixels) {
    size_t count = window_cells(window);
    float(*values)[3] = gdal_buffer(host, count, sizeof *values);
    bool read = values != NULL;
    for (int channel = 0; channel < 3 && read; channel++)
        read = read_band(band_of(dataset, how, channel), window, GDT_Float32, &values[0][channel],
                         sizeof *values);
    float nodata = fabs(how->nodata) < HUGE_CELL_VALUE ? (float)how->nodata : NAN;
    for (size_t k = 0; k < count && read; k++) {
        uint8_t *pixel = pixels + CELL_BYTES * k;
        bool all_numbers = true;
        bool all_nodata = true;
        for (int channel = 0; channel < 3; channel++) {
            float value = values[k][channel];
            double black = how->black[channel];
            double brightness = (value - black) / (how->white[channel] - black);
            pixel[channel] =
                how->linear ? srgb_from_linear(brightness) : byte_from_unit((float)brightness);
            all_numbers &= fabsf(value) < (float)HUGE_CELL_VALUE;
            all_nodata &= value == nodata;
        }
        pixel[ALPHA] = all_numbers && !all_nodata ? UINT8_MAX : 0;
    }
    host_free(host, values);
    return read;
}

static bool read_bytes(GDALDatasetH dataset, const colour_bands *how, const trl_window *window,
                       uint8_t *pixels) {
    if (!read_unscaled(dataset, how, window, pixels))
        return false;
    size_t count = window_cells(window);
    for (size_t k = 0; k < count; k++)
        pixels[CELL_BYTES * k + ALPHA] = UINT8_MAX;
    if (isnan(how->nodata))
        return true;
    for (uint8_t *pixel = pixels; pixel < pixels + CELL_BYTES * count; pixel += CELL_BYTES)
        if (pixel[0] == how->nodata && pixel[1] == how->nodata && pixel[2] == how->nodata)
            pixel[ALPHA] = 0;
    return true;
}

static bool apply_alpha_band(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                             const trl_window *window, uint8_t *pixels) {
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, how->alpha_band);
    size_t count = window_cells(window);
    float *values = gdal_buffer(host, count, sizeof *values);
    bool read = values && read_band(band, window, GDT_Float32, values, sizeof *values);
    float opaque = (float)(how->opaque > 0 ? how->opaque : band_full_scale(band));
    for (size_t k = 0; k < count && read; k++) {
        uint8_t *alpha = &pixels[CELL_BYTES * k + ALPHA];
        *alpha = MIN(*alpha, byte_from_unit(values[k] / opaque));
    }
    host_free(host, values);
    return read;
}

/* A no-data value makes a void only where every band has it. */
static bool apply_masks(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                        const trl_window *window, uint8_t *pixels) {
    int flags = gdal.GDALGetMaskFlags(band_of(dataset, how, 0));
    bool is_overruled = (flags & GMF_ALPHA && how->ignores_own_alpha) ||
                        (flags & GMF_NODATA && !isnan(how->nodata));
    if (flags & GMF_ALL_VALID || is_overruled)
        return true;

    size_t count = window_cells(window);
    size_t mask_count = flags & GMF_PER_DATASET ? 1 : 3;
    uint8_t *masks = gdal_buffer(host, count, mask_count);
    bool read = masks != NULL;
    for (size_t m = 0; m < mask_count && read; m++) {
        GDALRasterBandH mask_band = gdal.GDALGetMaskBand(band_of(dataset, how, (int)m));
        read = read_band(mask_band, window, GDT_Byte, masks + m * count, 1);
    }
    for (size_t k = 0; k < count && read; k++) {
        uint8_t most = masks[k];
        for (size_t m = 1; m < mask_count; m++)
            most = MAX(most, masks[m * count + k]);
        uint8_t *alpha = &pixels[CELL_BYTES * k + ALPHA];
        *alpha = MIN(*alpha, most);
    }
    host_free(host, masks);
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

static bool needs_scaling(GDALDatasetH dataset, const colour_bands *how) {
    if (how->has_palette)
        return false;
    for (int channel = 0; channel < 3; channel++)
        if (how->black[channel] != 0 || how->white[channel] != UINT8_MAX ||
            gdal.GDALGetRasterDataType(band_of(dataset, how, channel)) != GDT_Byte)
            return true;
    return how->linear;
}

bool read_colours(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                  const trl_window *window, uint8_t *pixels) {
    bool read = needs_scaling(dataset, how) ? read_scaled(host, dataset, how, window, pixels)
                                            : read_bytes(dataset, how, window, pixels);
    if (!read || !apply_masks(host, dataset, how, window, pixels))
        return false;
    if (how->has_palette)
        apply_palette(how, window_cells(window), pixels);
    return !how->alpha_band || apply_alpha_band(host, dataset, how, window, pixels);
}
