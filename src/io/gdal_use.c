#include "io/gdal_use.h"

#include "base/colour.h"
#include "base/maths.h"

#include <pthread.h>
#include <string.h>

#define MAX_TEXTURE_SIDE 16384

static void CPL_STDCALL keep_error(CPLErr kind, CPLErrorNum number, const char *message) {
    (void)number;
    gdal_scope *scope = gdal.CPLGetErrorHandlerUserData();
    if (kind < CE_Failure)
        return;
    /* A driver's own complaint comes first, but only the next says which file of a mosaic it is. */
    bool names_file = strstr(message, ": IReadBlock failed") && strstr(message, ", band ");
    if (!scope->failed) {
        snprintf(scope->message, sizeof scope->message, "%s", message);
    } else if (names_file && !scope->named) {
        size_t size = strlen(scope->message);
        snprintf(scope->message + size, sizeof scope->message - size, " (in %.*s)",
                 (int)(strstr(message, ", band ") - message), message);
    }
    scope->named = names_file || (scope->failed && scope->named);
    scope->failed = true;
}

void gdal_enter(gdal_scope *scope) {
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    scope->failed = scope->named = false;
    gdal.CPLPushErrorHandlerEx(keep_error, scope);
    pthread_once(&registered, gdal.GDALAllRegister);
    scope->failed = false;
    /* Otherwise the rest of a truncated JPEG is grey. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
}

void gdal_leave(void) {
    gdal.CPLSetThreadLocalConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", NULL);
    gdal.CPLPopErrorHandler();
}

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

static bool read_band(GDALRasterBandH band, const trl_window *w, GDALDataType type, void *to,
                      int step) {
    return gdal.GDALRasterIO(band, GF_Read, (int)w->x, (int)w->y, (int)w->width, (int)w->height, to,
                             (int)w->width, (int)w->height, type, step, 0) == CE_None;
}

static bool read_scaled(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                        const trl_window *window, uint8_t *pixels) {
    size_t count = (size_t)window->width * window->height;
    float *values = NEW_RAW(host, float, count);
    bool read = values != NULL;
    for (size_t c = 0; c < 3 && read; c++) {
        read = read_band(gdal.GDALGetRasterBand(dataset, how->bands[c]), window, GDT_Float32,
                         values, 0);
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
                         window, GDT_Byte, mask, 0);
        for (size_t k = 0; k < count && read; k++)
            pixels[4 * k + 3] = MAX(pixels[4 * k + 3], mask[k]);
    }
    host_free(host, mask);
    return read;
}

bool read_colours(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                  const trl_window *w, uint8_t *pixels) {
    int bands[3] = {how->bands[0], how->bands[1], how->bands[2]};
    bool read =
        how->white != 255 || how->linear
            ? read_scaled(host, dataset, how, w, pixels)
            : gdal.GDALDatasetRasterIO(dataset, GF_Read, (int)w->x, (int)w->y, (int)w->width,
                                       (int)w->height, pixels, (int)w->width, (int)w->height,
                                       GDT_Byte, 3, bands, 4, 0, 1) == CE_None;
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
    if (!read_band(band, window, GDT_Float32, values, 0))
        return false;
    /* -32768 marks a void in so many files that do not declare it, and is no real height. */
    float void_value = nodata && fabs(*nodata) < 1e30 ? (float)*nodata : NAN;
    for (size_t k = 0; k < count; k++)
        values[k] = values[k] == void_value || values[k] == -32768 ? NAN : values[k];
    if (!(gdal.GDALGetMaskFlags(band) & GMF_PER_DATASET))
        return true;
    uint8_t *mask = NEW_RAW(host, uint8_t, count);
    bool read = mask && read_band(gdal.GDALGetMaskBand(band), window, GDT_Byte, mask, 0);
    for (size_t k = 0; k < count && read; k++)
        values[k] = mask[k] ? values[k] : NAN;
    host_free(host, mask);
    return read;
}

static trl_status read_whole(const trl_host *host, GDALDatasetH dataset, const gdal_scope *scope,
                             trl_image *image, trl_error *error) {
    if (!dataset || !gdal.GDALGetRasterCount(dataset))
        return FAIL(error, TRL_ERROR_FORMAT, "it is not a PNG, JPEG, WebP, TIFF, BMP or TGA image");
    trl_window all = {0, 0, 0, (uint32_t)gdal.GDALGetRasterXSize(dataset),
                      (uint32_t)gdal.GDALGetRasterYSize(dataset)};
    if (MAX(all.width, all.height) > MAX_TEXTURE_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT, "it is %ux%u; the limit is %d a side", all.width,
                    all.height, MAX_TEXTURE_SIDE);
    uint8_t *pixels = NEW_RAW(host, uint8_t, (size_t)4 * all.width * all.height);
    if (!pixels)
        return FAIL_MEMORY(error);
    colour_bands how;
    colour_bands_choose(dataset, false, &how);
    bool read = true;
    for (trl_window band = all; band.y < all.height && read; band.y += band.height) {
        band.height = MIN(64, all.height - band.y);
        read = read_colours(host, dataset, &how, &band, pixels + (size_t)4 * band.y * all.width) &&
               !scope->failed;
    }
    if (read)
        *image = (trl_image){pixels, all.width, all.height};
    else
        host_free(host, pixels);
    return read ? TRL_OK : FAIL(error, TRL_ERROR_FORMAT, "%s", gdal_reason(scope, "out of memory"));
}

trl_status decode_image(const trl_host *host, const char *name, const void *bytes, size_t size,
                        trl_image *image, trl_error *error) {
    static const char *const drivers[] = {"PNG", "JPEG", "WEBP", "GTiff", "BMP", "TGA", NULL};
    TRY(gdal_load(error));
    char path[64];
    snprintf(path, sizeof path, "/vsimem/terrella-%p%s", (void *)image,
             has_ending(name, ".tga") ? ".tga" : "");
    gdal_scope scope;
    gdal_enter(&scope);
    gdal.VSIFCloseL(gdal.VSIFileFromMemBuffer(path, (GByte *)bytes, size, FALSE));
    GDALDatasetH dataset = gdal.GDALOpenEx(path, GDAL_OF_RASTER, drivers, NULL, NULL);
    trl_status status = read_whole(host, dataset, &scope, image, error);
    if (dataset)
        gdal.GDALClose(dataset);
    gdal.VSIUnlink(path);
    gdal_leave();
    if (status != TRL_OK)
        error_prefix(error, "texture %s", name);
    return status;
}
