/* Voids that a file does not declare. Many tools write -9999 or the like for one, but the sea floor
 * can be that deep, and scaled values can be anything. So such a cell is a void only if it stands
 * apart: no cell nearby is below it, or within reach above it. That needs no pass over the file,
 * and is the same whichever window the cell is read in. */
#include "base/maths.h"
#include "io/rasters/steps.h"

#define NEARBY_CELLS 4
#define REACH 2000 /* in stored units */

/* In falling order. */
static const float marks[] = {-9999, -32767, -99999, -999999};

/* A window, and the cells around it. */
typedef struct surroundings {
    trl_window window;
    float *values;
} surroundings;

static bool is_void_mark(float value) {
    for (size_t k = 0; k < COUNT_OF(marks) && value <= marks[k]; k++)
        if (value == marks[k])
            return true;
    return false;
}

static bool may_hold_marks(const float *values, size_t count) {
    size_t found = 0;
    for (size_t k = 0; k < count; k++)
        found += values[k] <= marks[0];
    return found > 0;
}

static bool holds(const float *values, size_t count, float mark) {
    size_t found = 0;
    for (size_t k = 0; k < count; k++)
        found += values[k] == mark;
    return found > 0;
}

static bool vouches_for(float value, float mark) {
    return value < mark + REACH && value > -HUGE_CELL_VALUE && !is_void_mark(value);
}

/* The cells within `margin` of a window, as far as there are any. */
static trl_window widen(const trl_window *window, uint32_t margin, uint32_t width,
                        uint32_t height) {
    trl_window wide = {.level = window->level,
                       .x = window->x - MIN(window->x, margin),
                       .y = window->y - MIN(window->y, margin)};
    wide.width = MIN(window->x + window->width + margin, width) - wide.x;
    wide.height = MIN(window->y + window->height + margin, height) - wide.y;
    return wide;
}

/* `part` is in the cells of `around`. */
static bool any_vouches(const surroundings *around, const trl_window *part, float mark) {
    for (size_t y = part->y; y < part->y + part->height; y++)
        for (size_t x = part->x; x < part->x + part->width; x++)
            if (vouches_for(around->values[y * around->window.width + x], mark))
                return true;
    return false;
}

/* Gives whether there were any. */
static bool clear_marks(const surroundings *around, const trl_window *window, float mark,
                        float *values) {
    const trl_window *wide = &around->window;
    bool all_apart =
        !any_vouches(around, &(trl_window){.width = wide->width, .height = wide->height}, mark);
    bool cleared = false;
    for (uint32_t y = 0; y < window->height; y++) {
        for (uint32_t x = 0; x < window->width; x++) {
            float *value = &values[(size_t)y * window->width + x];
            if (*value != mark)
                continue;
            trl_window cell = {0, window->x - wide->x + x, window->y - wide->y + y, 1, 1};
            trl_window nearby = widen(&cell, NEARBY_CELLS, wide->width, wide->height);
            if (all_apart || !any_vouches(around, &nearby, mark)) {
                *value = NAN;
                cleared = true;
            }
        }
    }
    return cleared;
}

static bool clear_voids(const raster *r, GDALRasterBandH band, const trl_window *window, float mark,
                        float *values) {
    uint64_t span = (uint64_t)1 << window->level;
    uint32_t width = divide_up((uint64_t)gdal.GDALGetRasterBandXSize(band), span);
    uint32_t height = divide_up((uint64_t)gdal.GDALGetRasterBandYSize(band), span);
    surroundings around = {.window = widen(window, NEARBY_CELLS, width, height)};
    around.values = gdal_buffer(&r->host, window_cells(&around.window), sizeof *values);
    bool read = around.values && read_values(&r->host, band, r->has_nodata ? &r->nodata : NULL,
                                             &around.window, around.values);
    bool cleared = read && clear_marks(&around, window, mark, values);
    host_free(&r->host, around.values);
    char mark_text[16];
    snprintf(mark_text, sizeof mark_text, "%g", mark);
    if (cleared && raster_first_mention(r, mark_text))
        raster_note(r, TRL_LOG_NOTE,
                    "cells of %s stand far apart from those around them, and are assumed to be "
                    "voids; set \"nodata\" in a scene file to change that",
                    mark_text);
    return read;
}

bool raster_clear_undeclared_voids(const raster *r, GDALRasterBandH band, const trl_window *window,
                                   float *values) {
    if (!may_hold_marks(values, window_cells(window)))
        return true;
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (holds(values, window_cells(window), marks[k]) &&
            !clear_voids(r, band, window, marks[k], values))
            return false;
    return true;
}

trl_status raster_sample_range(const raster *r, GDALDatasetH dataset, sample_effort effort,
                               value_range *range, trl_error *error) {
    band_sample sample;
    TRY(sample_band(&r->host, gdal.GDALGetRasterBand(dataset, r->band),
                    r->has_nodata ? r->nodata : NAN, effort, &sample, error));
    *range = (value_range){.low = INFINITY, .high = -INFINITY};
    size_t negative = 0;
    size_t positive = 0;
    for (size_t k = 0; k < sample.count; k++) {
        float value = sample.values[k];
        if (!is_void_mark(value) && value != UNDECLARED_VOID && value != r->missing_value) {
            range->low = lesser(range->low, value);
            range->high = greater(range->high, value);
            double scaled = value * r->source.scale + r->source.offset;
            negative += scaled < 0;
            positive += scaled > 0;
        }
    }
    range->mostly_negative = negative > positive;
    host_free(&r->host, sample.values);
    return TRL_OK;
}

bool raster_may_mark_voids_with(const raster *r, double value) {
    return r->finds_voids && fabs(value) < HUGE_CELL_VALUE && is_void_mark((float)value);
}
