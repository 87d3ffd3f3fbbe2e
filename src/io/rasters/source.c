/* Serving an open raster to any thread: its cells, and which of them is at a place. */
#include "base/maths.h"
#include "io/common/bodies.h"
#include "io/rasters/steps.h"

#include <string.h>

#define PLACES_PER_BATCH 128

typedef struct reading {
    raster *r;
    const trl_window *window;
    void *cells;
} reading;

typedef struct locating {
    raster *r;
    size_t count;
    const double (*at)[2];
    double (*cells)[2];
} locating;

static void *new_dataset(const raster *r) {
    return raster_open_dataset(r, GDAL_OF_VERBOSE_ERROR);
}

static void *new_transform(const raster *r) {
    return gdal.OCTClone(r->transform);
}

/* Waits if all are in use and no more may be made. NULL if one cannot be made. */
static void *borrow(raster *r, handle_pool *pool, void *(*make)(const raster *r)) {
    mutex_lock(&r->lock);
    while (!pool->idle_count && pool->total_count == MAX_HANDLES)
        condition_wait(&r->handle_returned, &r->lock);
    void *handle;
    if (pool->idle_count) {
        pool->idle_count--;
        handle = pool->idle[pool->idle_count];
    } else {
        handle = make(r);
        if (handle)
            pool->total_count++;
    }
    mutex_unlock(&r->lock);
    return handle;
}

/* NULL stands for a handle that the borrower has closed. */
static void give_back(raster *r, handle_pool *pool, void *handle) {
    mutex_lock(&r->lock);
    if (handle)
        pool->idle[pool->idle_count++] = handle;
    else
        pool->total_count--;
    condition_wake_all(&r->handle_returned);
    mutex_unlock(&r->lock);
}

/* A value that is one of the classes becomes 1, and any other 0. */
static void select_classes(const raster *r, size_t count, float *values) {
    for (size_t k = 0; k < count; k++) {
        bool listed = false;
        for (size_t c = 0; c < r->class_count; c++)
            listed |= values[k] == (float)r->classes[c];
        values[k] = listed ? 1.0f : 0.0f;
    }
}

bool raster_read_window(const raster *r, GDALDatasetH dataset, const trl_window *window,
                        void *cells) {
    if (r->use == TRL_USE_IMAGERY)
        return read_colours(&r->host, dataset, &r->colours, window, cells);
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->band);
    if (!read_values(&r->host, band, r->has_nodata ? &r->nodata : NULL, window, cells))
        return false;
    if (r->class_count)
        select_classes(r, window_cells(window), cells);
    return true;
}

static trl_status read_job(void *user, gdal_scope *scope, trl_error *error) {
    const reading *job = user;
    raster *r = job->r;
    const trl_window *window = job->window;
    GDALDatasetH dataset = borrow(r, &r->datasets, new_dataset);
    if (dataset && raster_read_window(r, dataset, window, job->cells) && !scope->failed) {
        give_back(r, &r->datasets, dataset);
        return TRL_OK;
    }
    /* A dataset that failed may keep a block of zeros, and report nothing the next time. */
    if (dataset) {
        gdal.GDALClose(dataset);
        give_back(r, &r->datasets, NULL);
    }
    if (!scope->failed)
        return FAIL_MEMORY(error);
    return FAIL(error, TRL_ERROR_FILE,
                "cannot read the cells at column %u, row %u; it may be truncated or damaged: %s",
                window->x << window->level, window->y << window->level, scope->message);
}

static void copy_unpacked(const raster *r, const trl_window *window, uint8_t *cells) {
    size_t row_bytes = (size_t)CELL_BYTES * window->width;
    for (size_t y = 0; y < window->height; y++) {
        size_t first_cell = (window->y + y) * r->source.width + window->x;
        memcpy(cells + y * row_bytes, r->unpacked + CELL_BYTES * first_cell, row_bytes);
    }
}

trl_status raster_source_read(void *user, const trl_window *window, void *cells, trl_error *error) {
    raster *r = user;
    if (r->unpacked) {
        copy_unpacked(r, window, cells);
        return TRL_OK;
    }
    reading job = {r, window, cells};
    return raster_advise_network(r, gdal_run(r->allow_network, read_job, &job, error), error);
}

/* `transform` is NULL if places are in the raster's own system. A place that has no position in
 * that system gets a column of NaN. */
static void find_cells(const locating *job, OGRCoordinateTransformationH transform) {
    const raster *r = job->r;
    bool flat = r->body.radius == 0;
    for (size_t start = 0; start < job->count; start += PLACES_PER_BATCH) {
        size_t count = MIN(PLACES_PER_BATCH, job->count - start);
        double x[PLACES_PER_BATCH], y[PLACES_PER_BATCH];
        int found[PLACES_PER_BATCH];
        for (size_t k = 0; k < count; k++) {
            x[k] = job->at[start + k][east_index(flat)] / r->metres_per_unit;
            y[k] = job->at[start + k][north_index(flat)] / r->metres_per_unit;
            found[k] = !transform;
        }
        if (transform)
            gdal.OCTTransformEx(transform, (int)count, x, y, NULL, found);
        for (size_t k = 0; k < count; k++) {
            if (!isnan(r->middle_longitude))
                x[k] = r->middle_longitude + remainder(x[k] - r->middle_longitude, 360);
            job->cells[start + k][0] = found[k] ? geotransform_x(r->to_cell, x[k], y[k]) : NAN;
            job->cells[start + k][1] = geotransform_y(r->to_cell, x[k], y[k]);
        }
    }
}

static trl_status locate_job(void *user, gdal_scope *scope, trl_error *error) {
    const locating *job = user;
    raster *r = job->r;
    OGRCoordinateTransformationH transform = borrow(r, &r->transforms, new_transform);
    if (!transform)
        return FAIL(error, TRL_ERROR_FORMAT, "%s",
                    gdal_reason(scope, "its projection cannot be copied"));
    find_cells(job, transform);
    give_back(r, &r->transforms, transform);
    return TRL_OK;
}

trl_status raster_source_locate(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                                trl_error *error) {
    raster *r = user;
    locating job = {r, count, at, cells};
    if (!r->transform) {
        find_cells(&job, NULL);
        return TRL_OK;
    }
    /* This is too frequent to change threads for, unless PROJ has been told to fetch grids. */
    if (!r->allow_network && gdal.OSRGetPROJEnableNetwork())
        return gdal_run(false, locate_job, &job, error);
    gdal_scope scope;
    gdal_enter(&scope);
    trl_status status = locate_job(&job, &scope, error);
    gdal_leave();
    return status;
}
