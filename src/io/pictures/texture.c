#include "io/pictures/texture.h"

#include "base/maths.h"
#include "io/gdal/colours.h"
#include "io/gdal/thread.h"

#define MAX_TEXTURE_SIDE 16384
#define STRICT_JPEG "GDAL_ERROR_ON_LIBJPEG_WARNING"

typedef struct decoding {
    const trl_host *host;
    char memory_path[64];
    uint32_t longest_side;
    bool is_strict; /* about a JPEG that ends early */
    trl_image *image;
} decoding;

static bool read_strips(const trl_host *host, GDALDatasetH dataset, const gdal_scope *scope,
                        uint32_t width, uint32_t height, uint8_t *pixels) {
    colour_bands how;
    colour_bands_of_picture(dataset, &how);
    for (uint32_t y = 0; y < height; y += STRIP_ROWS) {
        trl_window strip = {.y = y, .width = width, .height = MIN(STRIP_ROWS, height - y)};
        uint8_t *rows = pixels + (size_t)CELL_BYTES * y * width;
        if (!read_colours(host, dataset, &how, &strip, rows) || scope->failed)
            return false;
    }
    return true;
}

static trl_status read_image(const decoding *job, GDALDatasetH dataset, const gdal_scope *scope,
                             trl_error *error) {
    const trl_host *host = job->host;
    if (!dataset || !gdal.GDALGetRasterCount(dataset))
        return FAIL(error, TRL_ERROR_FORMAT, "it is not a PNG, JPEG, WebP, TIFF, BMP or TGA image");
    uint32_t width = (uint32_t)gdal.GDALGetRasterXSize(dataset);
    uint32_t height = (uint32_t)gdal.GDALGetRasterYSize(dataset);
    if (MAX(width, height) > job->longest_side)
        return FAIL(error, TRL_ERROR_LIMIT, "it is %ux%u; the limit is %u a side", width, height,
                    job->longest_side);
    uint8_t *pixels = NEW_RAW(host, uint8_t, (size_t)CELL_BYTES * width * height);
    if (!pixels)
        return FAIL_MEMORY(error);
    if (!read_strips(host, dataset, scope, width, height, pixels)) {
        host_free(host, pixels);
        return FAIL(error, TRL_ERROR_FORMAT, "%s", gdal_reason(scope, "out of memory"));
    }
    *job->image = (trl_image){pixels, width, height};
    return TRL_OK;
}

static trl_status decode_job(void *user, gdal_scope *scope, trl_error *error) {
    static const char *const drivers[] = {"PNG", "JPEG", "WEBP", "GTiff", "BMP", "TGA", NULL};
    const decoding *job = user;
    gdal.CPLSetThreadLocalConfigOption(STRICT_JPEG, job->is_strict ? "YES" : NULL);
    GDALDatasetH dataset = gdal.GDALOpenEx(job->memory_path, GDAL_OF_RASTER, drivers, NULL, NULL);
    trl_status status = read_image(job, dataset, scope, error);
    gdal.CPLSetThreadLocalConfigOption(STRICT_JPEG, NULL);
    if (dataset)
        gdal.GDALClose(dataset);
    return status;
}

static trl_status decode(decoding *job, const char *ending, const void *bytes, size_t size,
                         trl_error *error) {
    /* The address makes the name differ from that of any other thread's. */
    snprintf(job->memory_path, sizeof job->memory_path, "/vsimem/terrella-%p%s", (void *)job,
             ending);
    gdal.VSIFCloseL(gdal.VSIFileFromMemBuffer(job->memory_path, (GByte *)bytes, size, FALSE));
    trl_status status = gdal_run(false, decode_job, job, error);
    gdal.VSIUnlink(job->memory_path);
    return status;
}

trl_status texture_decode(const trl_host *host, const char *name, const void *bytes, size_t size,
                          trl_image *image, trl_error *error) {
    TRY(gdal_load(error));
    decoding job = {.host = host, .longest_side = MAX_TEXTURE_SIDE, .image = image};
    trl_status status = decode(&job, has_ending(name, ".tga") ? ".tga" : "", bytes, size, error);
    if (status != TRL_OK)
        error_prefix(error, "texture %s", name);
    return status;
}

trl_status tile_decode(const trl_host *host, const file_bytes *contents, uint32_t longest_side,
                       trl_image *image, trl_error *error) {
    decoding job = {.host = host, .longest_side = longest_side, .is_strict = true, .image = image};
    return decode(&job, "", contents->bytes, contents->size, error);
}

trl_status texture_read(const trl_host *host, const char *name, size_t limit, trl_image *image,
                        trl_error *error) {
    file_bytes contents;
    TRY(file_read(host, name, limit, &contents, error));
    trl_status status = texture_decode(host, name, contents.bytes, contents.size, image, error);
    host_free(host, contents.bytes);
    return status;
}
