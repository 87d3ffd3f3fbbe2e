/* Some formats can only be read from their start, and a world asks for windows in any order. Such a
 * file is unpacked once: into memory if it is small, and otherwise to tiles in the cache. */
#include "base/cache_file.h"
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <string.h>

#define SEQUENTIAL_FORMATS                                                                         \
    "PNG JPEG GIF BIGGIF WEBP AAIGrid GRASSASCIIGrid USGSDEM XYZ GSAG GRIB DTED"
#define MAX_BYTES_IN_MEMORY (64 * MEBIBYTE)

/* In cells. The file holds these squares in rows, so a window costs few blocks. */
#define TILE_SIDE 32
#define TILES_PER_READ 8
typedef uint8_t cell_tile[TILE_SIDE][TILE_SIDE][CELL_BYTES];
_Static_assert(sizeof(cell_tile) == CACHE_BLOCK_SIZE, "a tile is a block");

/* It stands before the raster as the source's user, and serves cells from the cache. */
typedef struct tile_source {
    raster *r;
    trl_source inner;
    char path[PATH_SIZE];
    uint32_t columns; /* of tiles */
    uint64_t size;    /* bytes */

    /* The first file stays open if it proves damaged, for the threads that are reading it. */
    cache_file first, second;
    system_mutex lock; /* guards the rest, and is held while the second is made */
    bool first_is_damaged;
} tile_source;

typedef struct unpacking {
    const tile_source *tiles;
    const cache_file *file;
    GDALDatasetH dataset;
    const gdal_scope *scope;
} unpacking;

static trl_status read_strip(raster *r, GDALDatasetH dataset, const gdal_scope *scope,
                             trl_window strip, uint8_t *cells, trl_error *error) {
    if (!raster_read_window(r, dataset, &strip, cells) || scope->failed)
        return FAIL(error, TRL_ERROR_FILE,
                    "cannot read the rows from %u; it may be truncated or damaged: %s", strip.y,
                    gdal_reason(scope, "out of memory"));
    return TRL_OK;
}

/* `cells` and `row` each have room for one row of tiles. */
static trl_status write_tile_rows(const unpacking *job, uint8_t *cells, cell_tile *row,
                                  trl_error *error) {
    raster *r = job->tiles->r;
    uint32_t width = r->source.width;
    uint32_t height = r->source.height;
    size_t row_bytes = job->tiles->columns * sizeof *row;
    char task[sizeof "unpacking " + PATH_SIZE];
    snprintf(task, sizeof task, "unpacking %s", r->name);
    for (uint32_t top = 0; top < height; top += TILE_SIDE) {
        trl_window strip = {.y = top, .width = width, .height = MIN(TILE_SIDE, height - top)};
        TRY(read_strip(r, job->dataset, job->scope, strip, cells, error));
        for (size_t y = 0; y < strip.height; y++)
            for (size_t x = 0; x < width; x += TILE_SIDE)
                memcpy(row[x / TILE_SIDE][y], cells + CELL_BYTES * (y * width + x),
                       CELL_BYTES * MIN(TILE_SIDE, width - x));
        int cause = file_write_at(job->file->stream, top / TILE_SIDE * row_bytes, row, row_bytes);
        if (cause)
            return FAIL(error, TRL_ERROR_FILE, "cannot unpack it to %s: %s", job->tiles->path,
                        strerror(cause));
        host_progress(&r->host, task, (double)(top + strip.height) / height);
    }
    return TRL_OK;
}

static trl_status write_tiles(void *user, trl_error *error) {
    const unpacking *job = user;
    const trl_host *host = &job->tiles->r->host;
    uint8_t *cells = NEW_RAW(host, uint8_t, job->tiles->columns * sizeof(cell_tile));
    cell_tile *row = NEW(host, cell_tile, job->tiles->columns);
    trl_status status = cells && row ? write_tile_rows(job, cells, row, error) : FAIL_MEMORY(error);
    host_free(host, cells);
    host_free(host, row);
    return status;
}

static trl_status make_file(const tile_source *tiles, cache_file *file, GDALDatasetH dataset,
                            const gdal_scope *scope, trl_error *error) {
    unpacking job = {tiles, file, dataset, scope};
    return cache_file_make(file, &tiles->r->host, tiles->path, tiles->size, write_tiles, &job,
                           error);
}

static trl_status unpack_again_job(void *user, gdal_scope *scope, trl_error *error) {
    tile_source *tiles = user;
    const raster *r = tiles->r;
    host_log(&r->host, TRL_LOG_NOTE, "%s: its copy %s is damaged, so it is unpacked again", r->name,
             tiles->path);
    GDALDatasetH dataset = raster_open_dataset(r, GDAL_OF_VERBOSE_ERROR);
    if (!dataset)
        return FAIL(error, TRL_ERROR_FILE, "it cannot be opened again: %s",
                    gdal_reason(scope, "GDAL gives no reason"));
    scope->failed = false;
    trl_status status = make_file(tiles, &tiles->second, dataset, scope, error);
    gdal.GDALClose(dataset);
    return status;
}

/* Copies what the window has of the tile whose corner is the cell (left, top). */
static void copy_from_tile(const uint8_t *tile, uint32_t left, uint32_t top,
                           const trl_window *window, uint8_t *cells) {
    size_t x = MAX(left, window->x);
    size_t width = MIN(left + TILE_SIDE, window->x + window->width) - x;
    size_t bottom = MIN(top + TILE_SIDE, window->y + window->height);
    for (size_t y = MAX(top, window->y); y < bottom; y++)
        memcpy(cells + CELL_BYTES * ((y - window->y) * window->width + x - window->x),
               tile + CELL_BYTES * ((y - top) * TILE_SIDE + x - left), CELL_BYTES * width);
}

/* False if the file is damaged. */
static bool read_tiles(const tile_source *tiles, const cache_file *file, const trl_window *window,
                       uint8_t *cells) {
    uint32_t end_column = (window->x + window->width + TILE_SIDE - 1) / TILE_SIDE;
    for (uint32_t row = window->y / TILE_SIDE; row * TILE_SIDE < window->y + window->height;
         row++) {
        for (uint32_t column = window->x / TILE_SIDE; column < end_column;
             column += TILES_PER_READ) {
            uint8_t some[TILES_PER_READ][sizeof(cell_tile)];
            uint32_t count = MIN(TILES_PER_READ, end_column - column);
            uint64_t first = (uint64_t)row * tiles->columns + column;
            if (!cache_file_read(file, first * sizeof *some, some, count * sizeof *some))
                return false;
            for (uint32_t k = 0; k < count; k++)
                copy_from_tile(some[k], (column + k) * TILE_SIDE, row * TILE_SIDE, window, cells);
        }
    }
    return true;
}

static trl_status tile_source_read(void *user, const trl_window *window, void *cells,
                                   trl_error *error) {
    tile_source *tiles = user;
    mutex_lock(&tiles->lock);
    bool usable = !tiles->first_is_damaged;
    mutex_unlock(&tiles->lock);
    if (usable && read_tiles(tiles, &tiles->first, window, cells))
        return TRL_OK;

    mutex_lock(&tiles->lock);
    tiles->first_is_damaged = true;
    trl_status status = TRL_OK;
    if (!tiles->second.stream)
        status = gdal_run(tiles->r->allow_network, unpack_again_job, tiles, error);
    mutex_unlock(&tiles->lock);
    TRY(status);
    if (!read_tiles(tiles, &tiles->second, window, cells))
        return FAIL(error, TRL_ERROR_FILE, "its copy %s was damaged while it was in use",
                    tiles->path);
    return TRL_OK;
}

static trl_status tile_source_locate(void *user, size_t count, const double (*at)[2],
                                     double (*cells)[2], trl_error *error) {
    const tile_source *tiles = user;
    return tiles->inner.locate(tiles->inner.user, count, at, cells, error);
}

static void tile_source_release(void *user) {
    tile_source *tiles = user;
    trl_source inner = tiles->inner;
    cache_file_close(&tiles->first);
    cache_file_close(&tiles->second);
    mutex_destroy(&tiles->lock);
    host_free(&tiles->r->host, tiles);
    inner.release(inner.user);
}

static trl_status read_through_cache(raster *r, GDALDatasetH dataset, const char *path,
                                     const gdal_scope *scope, trl_error *error) {
    tile_source *tiles = NEW(&r->host, tile_source, 1);
    if (!tiles)
        return FAIL_MEMORY(error);
    trl_source *source = &r->source;
    source->levels = 0;
    tiles->r = r;
    tiles->inner = *source;
    snprintf(tiles->path, sizeof tiles->path, "%s", path);
    tiles->columns = (source->width + TILE_SIDE - 1) / TILE_SIDE;
    uint64_t rows = (source->height + TILE_SIDE - 1) / TILE_SIDE;
    tiles->size = rows * tiles->columns * sizeof(cell_tile);

    trl_status status = TRL_OK;
    if (!cache_file_open(&tiles->first, &r->host, path, tiles->size))
        status = make_file(tiles, &tiles->first, dataset, scope, error);
    if (status != TRL_OK) {
        host_free(&r->host, tiles);
        return status;
    }
    source->user = tiles;
    source->read = tile_source_read;
    source->release = tile_source_release;
    if (source->locate)
        source->locate = tile_source_locate;
    return TRL_OK;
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
        TRY(read_strip(r, dataset, scope, strip, r->unpacked + row_bytes * y, error));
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
        if (!raster_cache_path(r, *dataset, ".cells", path))
            return TRL_OK;
        TRY(read_through_cache(r, *dataset, path, scope, error));
    }
    gdal.GDALClose(*dataset);
    *dataset = NULL;
    return TRL_OK;
}
