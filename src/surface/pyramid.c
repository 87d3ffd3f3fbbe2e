#include "surface/pyramid.h"

#include "base/maths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MEMORY_LIMIT (32u << 20)
#define FILE_LIMIT (1u << 30)
/* Blocks of about this many cells are read at once: wide, to suit files stored in rows. */
#define BLOCK_WIDTH 1024u
#define BLOCK_HEIGHT 64u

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

void pyramid_init(pyramid *p, const trl_host *host, const trl_source *source,
                  const srgb_tables *colour) {
    *p = (pyramid){.host = host,
                   .source = source,
                   .colour = colour,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .file = -1};
    while (width_of(p, p->top) > 1 || height_of(p, p->top) > 1)
        p->top++;
    lay_out(p, source->levels + 1, MEMORY_LIMIT);
    if (p->first_stored > source->levels + 3 && source->pyramid_file)
        lay_out(p, source->levels + 3, FILE_LIMIT);
}

void pyramid_free(pyramid *p) {
    host_free(p->host, p->memory);
    if (p->file >= 0)
        close(p->file);
    pthread_mutex_destroy(&p->lock);
}

/* The source fills the front of `cells`, and is widened from the back. */
static trl_status read_source(const pyramid *p, trl_window window, pyramid_cell *cells,
                              trl_error *error) {
    trl_error own = {.message = "the source could not be read"};
    trl_status status = p->source->read(p->source->user, &window, cells, &own);
    if (status != TRL_OK)
        return FAIL(error, status, "%s: %.900s", p->source->name, own.message);
    const uint8_t *bytes = (const uint8_t *)cells;
    for (size_t k = (size_t)window.width * window.height; k-- > 0;) {
        if (p->colour) {
            const uint8_t *rgba = bytes + 4 * k;
            const float *linear = p->colour->linear;
            float cover = (float)rgba[3] / 255;
            cells[k] = (pyramid_cell){linear[rgba[0]] * cover, linear[rgba[1]] * cover,
                                      linear[rgba[2]] * cover, cover};
        } else {
            float value;
            memcpy(&value, bytes + 4 * k, sizeof value);
            /* Files often mark voids with the largest float, and do not say so. */
            cells[k] = fabsf(value) < 1e30f ? (pyramid_cell){value, value, value, 1}
                                            : (pyramid_cell){0, INFINITY, -INFINITY, 0};
        }
    }
    return TRL_OK;
}

static trl_status transfer(const pyramid *p, trl_window window, pyramid_cell *cells, bool write,
                           trl_error *error) {
    size_t bytes = window.width * sizeof *cells;
    for (uint32_t y = 0; y < window.height; y++, cells += window.width) {
        uint64_t at = p->offsets[window.level] +
                      (uint64_t)(window.y + y) * width_of(p, window.level) + window.x;
        if (p->memory) {
            memcpy(write ? p->memory + at : cells, write ? cells : p->memory + at, bytes);
            continue;
        }
        off_t offset = (off_t)(at * sizeof *cells);
        ssize_t done =
            write ? pwrite(p->file, cells, bytes, offset) : pread(p->file, cells, bytes, offset);
        if (done != (ssize_t)bytes)
            return FAIL(error, TRL_ERROR_FILE, "%s: cannot %s its pyramid %s: %s", p->source->name,
                        write ? "write" : "read", p->source->pyramid_file,
                        strerror(done < 0 ? errno
                                 : write  ? ENOSPC
                                          : EIO));
    }
    return TRL_OK;
}

static pyramid_cell average(const pyramid *p, const pyramid_cell *cells, size_t stride,
                            uint32_t width, uint32_t height) {
    double sum[3] = {0}, cover = 0, count = (double)width * height;
    float low = INFINITY, high = -INFINITY;
    for (uint32_t y = 0; y < height; y++, cells += stride)
        for (const pyramid_cell *c = cells; c < cells + width; c++) {
            cover += c->cover;
            if (p->colour) {
                sum[0] += c->mean, sum[1] += c->low, sum[2] += c->high;
            } else {
                sum[0] += (double)c->mean * c->cover;
                low = MIN(low, c->low), high = MAX(high, c->high);
            }
        }
    if (p->colour)
        return (pyramid_cell){(float)(sum[0] / count), (float)(sum[1] / count),
                              (float)(sum[2] / count), (float)(cover / count)};
    return (pyramid_cell){cover > 0 ? (float)(sum[0] / cover) : 0, low, high,
                          (float)(cover / count)};
}

/* Averages `window` from the finer level `from`, which the source serves or which is stored. */
static trl_status reduce(const pyramid *p, uint32_t from, trl_window window, pyramid_cell *cells,
                         trl_error *error) {
    uint32_t shift = window.level - from, factor = 1u << shift;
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
        status = from <= p->source->levels ? read_source(p, band, fine, error)
                                           : transfer(p, band, fine, false, error);
        for (uint32_t y = 0; y < band.height && status == TRL_OK; y += factor)
            for (uint32_t x = 0; x < width; x += factor)
                *cells++ = average(p, fine + (size_t)y * width + x, width, MIN(factor, width - x),
                                   MIN(factor, band.height - y));
    }
    host_free(p->host, fine);
    return status;
}

static trl_status build_level(const pyramid *p, uint32_t level, pyramid_cell *cells,
                              const char *task, trl_error *error) {
    bool first = level == p->first_stored;
    uint32_t from = first ? p->source->levels : level - 1, width = width_of(p, level),
             height = height_of(p, level);
    /* Rows of 512 cells hold whole tiles of most files, so that none is unpacked twice. */
    uint32_t across = MAX(1, 512u >> (level - from)), down = across;
    for (uint32_t y = 0; y < height; y += down) {
        if (first)
            host_progress(p->host, task, (double)y / height);
        for (uint32_t x = 0; x < width; x += across) {
            trl_window window = {level, x, y, MIN(across, width - x), MIN(down, height - y)};
            TRY(reduce(p, from, window, cells, error));
            TRY(transfer(p, window, cells, true, error));
        }
    }
    return TRL_OK;
}

static trl_status build_levels(const pyramid *p, trl_error *error) {
    pyramid_cell *cells = NEW_RAW(p->host, pyramid_cell, (size_t)256 * 256);
    if (!cells)
        return FAIL_MEMORY(error);
    char task[512];
    snprintf(task, sizeof task, "building the pyramid of %s", p->source->name);
    trl_status status = TRL_OK;
    for (uint32_t level = p->first_stored; level <= p->top && status == TRL_OK; level++)
        status = build_level(p, level, cells, task, error);
    host_progress(p->host, task, 1);
    host_free(p->host, cells);
    return status;
}

/* The file gets its name only when it is whole, so one of the right size can be trusted. */
static trl_status build_in_file(pyramid *p, trl_error *error) {
    const char *name = p->source->pyramid_file;
    struct stat info;
    p->file = open(name, O_RDONLY | O_CLOEXEC);
    if (p->file >= 0 && fstat(p->file, &info) == 0 && (uint64_t)info.st_size == stored_bytes(p))
        return TRL_OK;
    if (p->file >= 0)
        close(p->file);
    char partial[4200];
    snprintf(partial, sizeof partial, "%s.XXXXXX", name);
    p->file = mkostemp(partial, O_CLOEXEC);
    if (p->file < 0)
        return FAIL(error, TRL_ERROR_FILE, "%s: cannot write its pyramid %s: %s", p->source->name,
                    name, strerror(errno));
    trl_status status = build_levels(p, error);
    if (status != TRL_OK || fsync(p->file) != 0 || rename(partial, name) != 0)
        unlink(partial);
    if (status != TRL_OK) {
        close(p->file);
        p->file = -1;
    }
    return status;
}

static trl_status build(pyramid *p, trl_error *error) {
    if (stored_bytes(p) > MEMORY_LIMIT)
        return build_in_file(p, error);
    if (!p->memory)
        p->memory = host_resize(p->host, NULL, 1, stored_bytes(p));
    return p->memory ? build_levels(p, error) : FAIL_MEMORY(error);
}

trl_status pyramid_read(pyramid *p, trl_window window, pyramid_cell *cells, trl_error *error) {
    if (window.level <= p->source->levels)
        return read_source(p, window, cells, error);
    if (window.level < p->first_stored)
        return reduce(p, p->source->levels, window, cells, error);
    pthread_mutex_lock(&p->lock);
    trl_status status = p->built ? TRL_OK : build(p, error);
    p->built = status == TRL_OK;
    pthread_mutex_unlock(&p->lock);
    return status == TRL_OK ? transfer(p, window, cells, false, error) : status;
}
