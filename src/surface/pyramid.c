#include "surface/pyramid.h"

#include "base/ground_kinds.h"
#include "base/maths.h"
#include "base/shared.h"

#include <terrella/world.h>

#include <string.h>

#define MEMORY_LIMIT (32u << 20) /* bytes */
#define FILE_LIMIT (1u << 30)    /* bytes */
/* Blocks of about this many cells are read at once: wide, to suit files stored in rows. */
#define BLOCK_WIDTH 1024u
#define BLOCK_HEIGHT 64u
/* Squares of this many cells a side hold whole tiles of most files, so none is unpacked twice. */
#define BUILD_SIDE 512u
/* Files often mark voids with the largest float, and do not say so. */
#define LARGEST_VALUE 1e30f

static uint32_t width_of(const pyramid *p, uint32_t level) {
    return level_extent(p->source->width, level);
}
static uint32_t height_of(const pyramid *p, uint32_t level) {
    return level_extent(p->source->height, level);
}
static uint64_t stored_bytes(const pyramid *p) {
    return p->offsets[p->top + 1] * sizeof(pyramid_cell);
}

/* Stores from the first level, `level` or above, at which the rest fits in `limit` bytes. */
static void lay_out(pyramid *p, uint32_t level, uint64_t limit) {
    for (p->first_stored = MIN(level, p->top + 1);; p->first_stored++) {
        p->offsets[p->first_stored] = 0;
        for (uint32_t k = p->first_stored; k <= p->top; k++)
            p->offsets[k + 1] = p->offsets[k] + (uint64_t)width_of(p, k) * height_of(p, k);
        if (stored_bytes(p) <= limit)
            return;
    }
}

static void open_kept_file(pyramid *p) {
    if (stored_bytes(p) > MEMORY_LIMIT && !p->kept.stream)
        cache_file_open(&p->kept, p->host, p->source->pyramid_file, stored_bytes(p));
}

void pyramid_init(pyramid *p, const trl_host *host, job_pool *jobs, const trl_source *source,
                  const srgb_tables *colour) {
    *p = (pyramid){.host = host, .jobs = jobs, .source = source, .colour = colour};
    while (width_of(p, p->top) > 1 || height_of(p, p->top) > 1)
        p->top++;
    lay_out(p, source->levels + 1, MEMORY_LIMIT);
    if (p->first_stored > source->levels + 3 && source->pyramid_file)
        lay_out(p, source->levels + 3, FILE_LIMIT);
    /* From now on, pruning spares it. */
    open_kept_file(p);
}

void pyramid_free(pyramid *p) {
    host_free(p->host, p->memory);
    cache_file_close(&p->kept);
    cache_file_close(&p->made);
    mutex_destroy(&p->lock);
}

static trl_status read_raw(const pyramid *p, trl_window window, void *cells, trl_error *error) {
    trl_error own = {.message = "the source could not be read"};
    trl_status status = p->source->read(p->source->user, &window, cells, &own);
    if (status != TRL_OK)
        return FAIL(error, status, "%s: %.900s", p->source->name, own.message);
    return TRL_OK;
}

static pyramid_cell widened(const pyramid *p, const uint8_t bytes[4]) {
    if (p->colour) {
        const float *linear = p->colour->linear;
        float cover = (float)bytes[3] / 255;
        return (pyramid_cell){linear[bytes[0]] * cover, linear[bytes[1]] * cover,
                              linear[bytes[2]] * cover, cover};
    }
    float value;
    memcpy(&value, bytes, sizeof value);
    if (p->has_classes && !(value >= 0 && value < LAND_KINDS))
        value = TRL_LAND_UNKNOWN;
    return fabsf(value) < LARGEST_VALUE ? (pyramid_cell){value, value, value, 1}
                                        : (pyramid_cell){0, INFINITY, -INFINITY, 0};
}

/* The source's values fill the front of `cells`, and are widened from the back. They go through a
 * copy, since GCC 12 at -O2 takes a loop that does it in place for one that writes nothing. */
static void widen(const pyramid *p, size_t count, pyramid_cell *cells) {
    uint8_t values[256][4];
    while (count) {
        size_t taken = MIN(count, COUNT_OF(values));
        count -= taken;
        memcpy(values, (const uint8_t *)cells + count * sizeof *values, taken * sizeof *values);
        for (size_t k = 0; k < taken; k++)
            cells[count + k] = widened(p, values[k]);
    }
}

/* Where a row of the window starts among the stored cells. */
static uint64_t row_start(const pyramid *p, trl_window window, uint32_t row) {
    return p->offsets[window.level] + (uint64_t)(window.y + row) * width_of(p, window.level) +
           window.x;
}

/* False if the file is damaged. */
static bool read_file(const pyramid *p, const cache_file *file, trl_window window,
                      pyramid_cell *cells) {
    for (uint32_t row = 0; row < window.height; row++)
        if (!cache_file_read(file, row_start(p, window, row) * sizeof *cells,
                             cells + (size_t)row * window.width, window.width * sizeof *cells))
            return false;
    return true;
}

/* From what this run has built. */
static trl_status read_stored(const pyramid *p, trl_window window, pyramid_cell *cells,
                              trl_error *error) {
    if (!p->memory && !read_file(p, &p->made, window, cells))
        return FAIL(error, TRL_ERROR_FILE, "%s: its pyramid %s was damaged while it was in use",
                    p->source->name, p->source->pyramid_file);
    for (uint32_t row = 0; row < window.height && p->memory; row++)
        memcpy(cells + (size_t)row * window.width, p->memory + row_start(p, window, row),
               window.width * sizeof *cells);
    return TRL_OK;
}

static trl_status write_stored(const pyramid *p, trl_window window, const pyramid_cell *cells,
                               trl_error *error) {
    size_t row_bytes = window.width * sizeof *cells;
    for (uint32_t row = 0; row < window.height; row++) {
        const pyramid_cell *from = cells + (size_t)row * window.width;
        uint64_t start = row_start(p, window, row);
        if (p->memory) {
            memcpy(p->memory + start, from, row_bytes);
            continue;
        }
        int cause = file_write_at(p->made.stream, start * sizeof *cells, from, row_bytes);
        if (cause)
            return FAIL(error, TRL_ERROR_FILE, "%s: cannot write its pyramid %s: %s",
                        p->source->name, p->source->pyramid_file, strerror(cause));
    }
    return TRL_OK;
}

static pyramid_cell commonest(const pyramid_cell *cells, size_t stride, uint32_t width,
                              uint32_t height) {
    uint32_t counts[LAND_KINDS] = {0};
    uint32_t best = 0;
    for (uint32_t y = 0; y < height; y++, cells += stride)
        for (uint32_t x = 0; x < width; x++) {
            uint32_t own = (uint32_t)cells[x].mean;
            counts[own]++;
            best = counts[own] > counts[best] ? own : best;
        }
    return (pyramid_cell){(float)best, (float)best, (float)best, 1};
}

static pyramid_cell average(const pyramid *p, const pyramid_cell *cells, size_t stride,
                            uint32_t width, uint32_t height) {
    if (p->has_classes)
        return commonest(cells, stride, width, height);
    double sum[3] = {0};
    double cover = 0;
    double count = (double)width * height;
    float low = INFINITY;
    float high = -INFINITY;
    for (uint32_t y = 0; y < height; y++, cells += stride)
        for (const pyramid_cell *c = cells; c < cells + width; c++) {
            cover += c->cover;
            if (p->colour) {
                sum[0] += c->mean;
                sum[1] += c->low;
                sum[2] += c->high;
            } else {
                sum[0] += (double)c->mean * c->cover;
                low = MIN(low, c->low);
                high = MAX(high, c->high);
            }
        }
    if (p->colour)
        return (pyramid_cell){(float)(sum[0] / count), (float)(sum[1] / count),
                              (float)(sum[2] / count), (float)(cover / count)};
    return (pyramid_cell){cover > 0 ? (float)(sum[0] / cover) : 0, low, high,
                          (float)(cover / count)};
}

static bool has_voids(const float *values, size_t count) {
    int any = 0;
    for (size_t k = 0; k < count; k++)
        any |= !(fabsf(values[k]) < LARGEST_VALUE);
    return any;
}

/* `average` for heights with no voids, straight from the source's values. */
FUNCTION pyramid_cell average_values(const float *values, size_t stride, uint32_t width,
                                     uint32_t height) {
    double sum = 0;
    float low = INFINITY;
    float high = -INFINITY;
    for (uint32_t y = 0; y < height; y++, values += stride)
        for (uint32_t x = 0; x < width; x++) {
            sum += values[x];
            low = MIN(low, values[x]);
            high = MAX(high, values[x]);
        }
    return (pyramid_cell){(float)(sum / ((double)width * height)), low, high, 1};
}

/* Whole squares of the two usual sizes are compiled on their own. */
static pyramid_cell *average_row(const float *values, uint32_t width, uint32_t height,
                                 uint32_t factor, pyramid_cell *cells) {
    uint32_t x = 0;
    for (; factor == 2 && height == 2 && x + 2 <= width; x += 2)
        *cells++ = average_values(values + x, width, 2, 2);
    for (; factor == 4 && height == 4 && x + 4 <= width; x += 4)
        *cells++ = average_values(values + x, width, 4, 4);
    for (; x < width; x += factor)
        *cells++ = average_values(values + x, width, MIN(factor, width - x), height);
    return cells;
}

/* Averages `window` from the finer level `from`, which the source serves or which is stored. */
static trl_status reduce(const pyramid *p, uint32_t from, trl_window window, pyramid_cell *cells,
                         trl_error *error) {
    uint32_t shift = window.level - from;
    uint32_t factor = 1u << shift;
    uint32_t width = MIN(window.width << shift, width_of(p, from) - (window.x << shift));
    uint32_t rows = MIN(window.height, MAX(1, (BLOCK_WIDTH * BLOCK_HEIGHT / width) >> shift));
    pyramid_cell *fine =
        NEW_RAW(p->host, pyramid_cell, (size_t)width * MIN(rows << shift, height_of(p, from)));
    if (!fine)
        return FAIL_MEMORY(error);
    trl_status status = TRL_OK;
    for (uint32_t top = 0; top < window.height && status == TRL_OK; top += rows) {
        trl_window band = {from, window.x << shift, (window.y + top) << shift, width, 0};
        band.height = MIN(MIN(rows, window.height - top) << shift, height_of(p, from) - band.y);
        bool served = from <= p->source->levels;
        status = served ? read_raw(p, band, fine, error) : read_stored(p, band, fine, error);
        if (status != TRL_OK)
            break;
        const float *values = (const float *)fine;
        bool plain = served && !p->colour && !p->has_classes &&
                     !has_voids(values, (size_t)width * band.height);
        if (served && !plain)
            widen(p, (size_t)width * band.height, fine);
        for (uint32_t y = 0; y < band.height; y += factor) {
            uint32_t height = MIN(factor, band.height - y);
            if (plain)
                cells = average_row(values + (size_t)y * width, width, height, factor, cells);
            for (uint32_t x = 0; x < width && !plain; x += factor)
                *cells++ =
                    average(p, fine + (size_t)y * width + x, width, MIN(factor, width - x), height);
        }
    }
    host_free(p->host, fine);
    return status;
}

typedef struct level_build {
    const pyramid *p;
    const char *task;
    uint32_t level, from, side; /* `side` is that of the windows it is built in */
    system_mutex lock;
    uint32_t rows_done;
} level_build;

/* A band of rows belongs to one thread, so that a file stored in rows is unpacked once. */
static trl_status build_band(void *user, size_t first, size_t count, trl_error *error) {
    level_build *b = user;
    const pyramid *p = b->p;
    pyramid_cell *cells = NEW_RAW(p->host, pyramid_cell, b->side * count);
    trl_status status = cells ? TRL_OK : FAIL_MEMORY(error);
    for (uint32_t x = 0, width = width_of(p, b->level); x < width && status == TRL_OK;
         x += b->side) {
        trl_window window = {b->level, x, (uint32_t)first, MIN(b->side, width - x),
                             (uint32_t)count};
        status = reduce(p, b->from, window, cells, error);
        if (status == TRL_OK)
            status = write_stored(p, window, cells, error);
    }
    host_free(p->host, cells);
    mutex_lock(&b->lock);
    b->rows_done += (uint32_t)count;
    if (b->level == p->first_stored && b->rows_done < height_of(p, b->level))
        host_progress(p->host, b->task, (double)b->rows_done / height_of(p, b->level));
    mutex_unlock(&b->lock);
    return status;
}

/* `user` is the pyramid. */
static trl_status build_levels(void *user, trl_error *error) {
    const pyramid *p = user;
    char task[512];
    snprintf(task, sizeof task, "building the pyramid of %s", p->source->name);
    host_progress(p->host, task, 0);
    trl_status status = TRL_OK;
    for (uint32_t level = p->first_stored; level <= p->top && status == TRL_OK; level++) {
        uint32_t from = level == p->first_stored ? p->source->levels : level - 1;
        level_build b = {.p = p,
                         .task = task,
                         .level = level,
                         .from = from,
                         .side = MAX(1, BUILD_SIDE >> (level - from))};
        status = jobs_for(p->jobs, height_of(p, level), b.side, build_band, &b, error);
        mutex_destroy(&b.lock);
    }
    host_progress(p->host, task, 1);
    return status;
}

static trl_status build(pyramid *p, trl_error *error) {
    if (stored_bytes(p) > MEMORY_LIMIT)
        return cache_file_make(&p->made, p->host, p->source->pyramid_file, stored_bytes(p),
                               build_levels, p, error);
    if (!p->memory)
        p->memory = host_resize(p->host, NULL, 1, stored_bytes(p));
    return p->memory ? build_levels(p, error) : FAIL_MEMORY(error);
}

/* False if there is no file from an earlier run, or if it is damaged. */
static bool read_kept(pyramid *p, trl_window window, pyramid_cell *cells) {
    mutex_lock(&p->lock);
    /* Another process may have made it since this one began. */
    if (!p->built)
        open_kept_file(p);
    bool usable = p->kept.stream && !p->kept_is_damaged;
    mutex_unlock(&p->lock);
    if (!usable)
        return false;
    if (read_file(p, &p->kept, window, cells))
        return true;

    mutex_lock(&p->lock);
    if (!p->kept_is_damaged)
        host_log(p->host, TRL_LOG_NOTE, "%s: its pyramid %s is damaged, so it is built again",
                 p->source->name, p->source->pyramid_file);
    p->kept_is_damaged = true;
    mutex_unlock(&p->lock);
    return false;
}

bool pyramid_is_stored(pyramid *p) {
    mutex_lock(&p->lock);
    bool stored = p->built || (p->kept.stream && !p->kept_is_damaged);
    mutex_unlock(&p->lock);
    return stored;
}

bool pyramid_is_ready(const pyramid *p, trl_window window) {
    const trl_source *s = p->source;
    return !s->is_ready || window.level > s->levels || s->is_ready(s->user, &window);
}

trl_status pyramid_read(pyramid *p, trl_window window, pyramid_cell *cells, trl_error *error) {
    if (window.level <= p->source->levels) {
        TRY(read_raw(p, window, cells, error));
        widen(p, (size_t)window.width * window.height, cells);
        return TRL_OK;
    }
    if (window.level < p->first_stored)
        return reduce(p, p->source->levels, window, cells, error);
    if (read_kept(p, window, cells))
        return TRL_OK;
    mutex_lock(&p->lock);
    trl_status status = p->built ? TRL_OK : build(p, error);
    p->built = status == TRL_OK;
    mutex_unlock(&p->lock);
    return status == TRL_OK ? read_stored(p, window, cells, error) : status;
}
