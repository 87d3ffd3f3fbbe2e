/* Serving an open raster to any thread: its cells, and which of them is at a place. */
#include "base/maths.h"
#include "io/common/bodies.h"
#include "io/rasters/steps.h"

#include <string.h>

#define PLACES_PER_BATCH 128

/* As many as GDAL's pool of members has entries. */
#define MAX_STALE_DATASETS 100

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

/* Waits while too many threads are reading it. */
static void begin_reading(raster *r) {
    mutex_lock(&r->lock);
    while (r->reader_count == MAX_HANDLES)
        condition_wait(&r->handle_returned, &r->lock);
    r->reader_count++;
    mutex_unlock(&r->lock);
}

static void end_reading(raster *r) {
    mutex_lock(&r->lock);
    r->reader_count--;
    condition_wake_all(&r->handle_returned);
    mutex_unlock(&r->lock);
}

/* GDAL remembers a mosaic's member that once failed to open, by the thread's id and the address of
 * the mosaic's dataset. A later dataset at that address then fails too, and gives no reason. So
 * such a one is kept open while the next is tried, which must then have another address. */
static bool read_from_any_dataset(const reading *job, const gdal_scope *scope) {
    raster *r = job->r;
    GDALDatasetH failed[MAX_STALE_DATASETS];
    size_t failed_count = 0;
    bool read = false;
    while (!read && !scope->failed && failed_count < MAX_STALE_DATASETS) {
        GDALDatasetH dataset = raster_take_idle(r);
        if (!dataset)
            dataset = raster_open_dataset(r, GDAL_OF_VERBOSE_ERROR);
        if (!dataset)
            break;
        read = raster_read_window(r, dataset, job->window, job->cells) && !scope->failed;
        if (read)
            raster_keep_idle(r, dataset);
        else
            failed[failed_count++] = dataset;
    }
    /* A dataset that failed may keep a block of zeros, and report nothing the next time. */
    for (size_t k = 0; k < failed_count; k++)
        gdal.GDALClose(failed[k]);
    return read;
}

static trl_status read_job(void *user, gdal_scope *scope, trl_error *error) {
    const reading *job = user;
    const trl_window *window = job->window;
    begin_reading(job->r);
    bool read = read_from_any_dataset(job, scope);
    end_reading(job->r);
    if (read) {
        raster_pass_on_warnings(job->r, scope);
        return TRL_OK;
    }
    if (scope->out_of_memory)
        return FAIL_MEMORY(error);
    return FAIL(error, TRL_ERROR_FILE,
                "cannot read the cells at column %u, row %u; it may be truncated or damaged: %s",
                window->x << window->level, window->y << window->level,
                gdal_reason(scope, "GDAL gives no reason"));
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
            double column = found[k] ? geotransform_x(r->to_cell, x[k], y[k]) : NAN;
            double row = geotransform_y(r->to_cell, x[k], y[k]);
            job->cells[start + k][0] = cell_from_even(&r->axes.columns, column);
            job->cells[start + k][1] = cell_from_even(&r->axes.rows, row);
        }
    }
}

/* Waits if all are in use and no more may be made. NULL if one cannot be made. */
static OGRCoordinateTransformationH borrow_transform(raster *r) {
    mutex_lock(&r->lock);
    while (!r->idle_transform_count && r->transform_count == MAX_HANDLES)
        condition_wait(&r->handle_returned, &r->lock);
    OGRCoordinateTransformationH transform;
    if (r->idle_transform_count) {
        r->idle_transform_count--;
        transform = r->idle_transforms[r->idle_transform_count];
    } else {
        transform = gdal.OCTClone(r->transform);
        if (transform)
            r->transform_count++;
    }
    mutex_unlock(&r->lock);
    return transform;
}

static void return_transform(raster *r, OGRCoordinateTransformationH transform) {
    mutex_lock(&r->lock);
    r->idle_transforms[r->idle_transform_count++] = transform;
    condition_wake_all(&r->handle_returned);
    mutex_unlock(&r->lock);
}

static trl_status locate_job(void *user, gdal_scope *scope, trl_error *error) {
    const locating *job = user;
    raster *r = job->r;
    OGRCoordinateTransformationH transform = borrow_transform(r);
    if (!transform)
        return FAIL(error, TRL_ERROR_FORMAT, "%s",
                    gdal_reason(scope, "its projection cannot be copied"));
    find_cells(job, transform);
    return_transform(r, transform);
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
