/* Some formats can only be read from their start, and a world asks for windows in any order. Such a
 * file is unpacked once: into memory if it is small, and otherwise to a tiled TIFF in the cache. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <string.h>
#include <unistd.h>

#define SEQUENTIAL_FORMATS                                                                         \
    "PNG JPEG GIF BIGGIF WEBP AAIGrid GRASSASCIIGrid USGSDEM XYZ GSAG GRIB DTED"
#define MAX_BYTES_IN_MEMORY (64 * MEBIBYTE)

static int CPL_STDCALL report_progress(double fraction, const char *message, void *user) {
    (void)message;
    const raster *r = user;
    char task[sizeof "unpacking " + PATH_SIZE];
    snprintf(task, sizeof task, "unpacking %s", r->name);
    host_progress(&r->host, task, fraction);
    return TRUE;
}

static bool copy_as_tiff(raster *r, GDALDatasetH dataset, const char *path) {
    char *options[] = {"TILED=YES", "BIGTIFF=IF_SAFER", NULL};
    /* Only the one file is kept, so no void or mask may be left in a sidecar. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
    gdal.CPLSetThreadLocalConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES");
    GDALDatasetH copy = gdal.GDALCreateCopy(gdal.GDALGetDriverByName("GTiff"), path, dataset, FALSE,
                                            options, report_progress, r);
    if (copy)
        gdal.GDALClose(copy);
    gdal.CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", NULL);
    gdal.CPLSetThreadLocalConfigOption("GDAL_TIFF_INTERNAL_MASK", NULL);
    return copy != NULL;
}

static trl_status write_to_cache(raster *r, GDALDatasetH dataset, const char *path,
                                 const gdal_scope *scope, trl_error *error) {
    whole_file file;
    TRY(whole_file_open(&file, path, WHOLE_FILE_CACHE, error));
    /* GDAL takes a path, not a stream. */
    trl_status status = TRL_OK;
    if (!copy_as_tiff(r, dataset, file.temporary) || scope->failed)
        status = FAIL(error, TRL_ERROR_FILE, "cannot unpack it to %s: %s", path,
                      gdal_reason(scope, "GDAL gives no reason"));
    return whole_file_close(&file, status, error);
}

static trl_status read_into_memory(raster *r, GDALDatasetH dataset, const gdal_scope *scope,
                                   trl_error *error) {
    uint32_t width = r->source.width;
    uint32_t height = r->source.height;
    size_t row_bytes = (size_t)CELL_BYTES * width;
    r->source.levels = 0;
    r->unpacked = NEW_RAW(&r->host, uint8_t, row_bytes * height);
    if (!r->unpacked)
        return FAIL_MEMORY(error);
    for (uint32_t y = 0; y < height; y += STRIP_ROWS) {
        trl_window strip = {.y = y, .width = width, .height = MIN(STRIP_ROWS, height - y)};
        if (!raster_read_window(r, dataset, &strip, r->unpacked + row_bytes * y) || scope->failed)
            return FAIL(error, TRL_ERROR_FILE,
                        "cannot read the rows from %u; it may be truncated or damaged: %s", y,
                        gdal_reason(scope, "out of memory"));
    }
    return TRL_OK;
}

trl_status raster_unpack(raster *r, GDALDatasetH *dataset, const gdal_scope *scope,
                         trl_error *error) {
    if (!is_word_of(SEQUENTIAL_FORMATS, r->format, strlen(r->format)))
        return TRL_OK;
    if ((size_t)CELL_BYTES * r->source.width * r->source.height <= MAX_BYTES_IN_MEMORY) {
        TRY(read_into_memory(r, *dataset, scope, error));
    } else {
        /* With nowhere to keep it, it is read as it is, however slowly. */
        char path[PATH_SIZE];
        if (!raster_cache_path(r, *dataset, ".tif", path))
            return TRL_OK;
        if (access(path, R_OK) != 0)
            TRY(write_to_cache(r, *dataset, path, scope, error));
        snprintf(r->open_name, sizeof r->open_name, "%s", path);
    }
    gdal.GDALClose(*dataset);
    *dataset = NULL;
    return TRL_OK;
}
