#include "io/pictures/texture.h"

#include "base/maths.h"
#include "io/gdal/cells.h"
#include "io/gdal/thread.h"

#define MAX_TEXTURE_SIDE 16384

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

typedef struct decoding {
    const trl_host *host;
    char path[64];
    trl_image *image;
} decoding;

static trl_status decode(void *user, gdal_scope *scope, trl_error *error) {
    static const char *const drivers[] = {"PNG", "JPEG", "WEBP", "GTiff", "BMP", "TGA", NULL};
    const decoding *d = user;
    GDALDatasetH dataset = gdal.GDALOpenEx(d->path, GDAL_OF_RASTER, drivers, NULL, NULL);
    trl_status status = read_whole(d->host, dataset, scope, d->image, error);
    if (dataset)
        gdal.GDALClose(dataset);
    return status;
}

trl_status decode_image(const trl_host *host, const char *name, const void *bytes, size_t size,
                        trl_image *image, trl_error *error) {
    TRY(gdal_load(error));
    decoding d = {.host = host, .image = image};
    snprintf(d.path, sizeof d.path, "/vsimem/terrella-%p%s", (void *)image,
             has_ending(name, ".tga") ? ".tga" : "");
    gdal.VSIFCloseL(gdal.VSIFileFromMemBuffer(d.path, (GByte *)bytes, size, FALSE));
    trl_status status = gdal_run(false, decode, &d, error);
    gdal.VSIUnlink(d.path);
    if (status != TRL_OK)
        error_prefix(error, "texture %s", name);
    return status;
}
