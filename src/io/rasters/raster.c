/* Opening a raster, and serving its cells to any thread. */
#include "io/rasters/raster.h"

#include "base/maths.h"

#include <string.h>

static void *borrow(raster *r, handle_pool *pool) {
    pthread_mutex_lock(&r->lock);
    while (!pool->idle_count && pool->made == MOST_HANDLES)
        pthread_cond_wait(&r->returned, &r->lock);
    void *handle = pool->idle_count ? pool->idle[--pool->idle_count] : NULL;
    if (!handle) {
        handle = pool == &r->datasets ? raster_open_dataset(r, GDAL_OF_VERBOSE_ERROR)
                                      : gdal.OCTClone(r->transform);
        pool->made += handle != NULL;
    }
    pthread_mutex_unlock(&r->lock);
    return handle;
}

/* With NULL, gives up the handle's place. */
static void give_back(raster *r, handle_pool *pool, void *handle) {
    pthread_mutex_lock(&r->lock);
    if (handle)
        pool->idle[pool->idle_count++] = handle;
    else
        pool->made--;
    pthread_cond_broadcast(&r->returned);
    pthread_mutex_unlock(&r->lock);
}

bool raster_read(const raster *r, GDALDatasetH dataset, const trl_window *window, void *cells) {
    if (r->use == TRL_USE_IMAGERY)
        return read_colours(&r->host, dataset, &r->colours, window, cells);
    float *values = cells;
    if (!read_values(&r->host, gdal.GDALGetRasterBand(dataset, r->band),
                     r->has_nodata ? &r->nodata : NULL, window, values))
        return false;
    for (size_t k = 0; r->class_count && k < (size_t)window->width * window->height; k++) {
        bool listed = false;
        for (size_t c = 0; c < r->class_count; c++)
            listed |= values[k] == (float)r->classes[c];
        values[k] = listed;
    }
    return true;
}

/* The guard itself is silent, so its refusals are known by what GDAL could not open. */
static trl_status explain_guard(const raster *r, trl_status status, trl_error *error) {
    if (status == TRL_OK || !error || r->allow_network || strstr(error->message, NETWORK_ADVICE) ||
        !(strstr(error->message, "/vsi") || strstr(error->message, "://")))
        return status;
    trl_error cause = *error;
    return FAIL(error, status, "%.800s; if that needs the network, " NETWORK_ADVICE, cause.message);
}

typedef struct reading {
    raster *r;
    const trl_window *window;
    void *cells;
} reading;

static trl_status read_job(void *user, gdal_scope *scope, trl_error *error) {
    const reading *job = user;
    raster *r = job->r;
    GDALDatasetH dataset = borrow(r, &r->datasets);
    bool read = dataset && raster_read(r, dataset, job->window, job->cells) && !scope->failed;
    /* A dataset that failed may keep a block of zeros, and report nothing the next time. */
    if (dataset && !read)
        gdal.GDALClose(dataset);
    if (dataset)
        give_back(r, &r->datasets, read ? dataset : NULL);
    if (!read && !scope->failed)
        return FAIL_MEMORY(error);
    return read ? TRL_OK
                : FAIL(error, TRL_ERROR_FILE,
                       "cannot read the cells at column %u, row %u; it may be truncated or "
                       "damaged: %s",
                       job->window->x << job->window->level, job->window->y << job->window->level,
                       scope->message);
}

static trl_status read_cells(void *user, const trl_window *window, void *cells, trl_error *error) {
    raster *r = user;
    if (!r->cells)
        return explain_guard(
            r, gdal_run(r->allow_network, read_job, &(reading){r, window, cells}, error), error);
    for (size_t y = 0; y < window->height; y++)
        memcpy((uint8_t *)cells + 4 * y * window->width,
               r->cells + 4 * ((window->y + y) * r->source.width + window->x),
               (size_t)4 * window->width);
    return TRL_OK;
}

typedef struct locating {
    raster *r;
    size_t count;
    const double (*at)[2];
    double (*cells)[2];
} locating;

static trl_status locate_job(void *user, gdal_scope *scope, trl_error *error) {
    const locating *job = user;
    raster *r = job->r;
    OGRCoordinateTransformationH transform = borrow(r, &r->transforms);
    if (!transform)
        return FAIL(error, TRL_ERROR_FORMAT, "%s",
                    gdal_reason(scope, "its projection cannot be copied"));
    raster_to_cells(r, transform, job->count, job->at, job->cells);
    give_back(r, &r->transforms, transform);
    return TRL_OK;
}

static trl_status locate(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                         trl_error *error) {
    raster *r = user;
    if (!r->transform)
        return raster_to_cells(r, NULL, count, at, cells), TRL_OK;
    /* This is too frequent to change threads for, unless PROJ has been told to fetch grids. */
    locating job = {r, count, at, cells};
    if (!r->allow_network && gdal.OSRGetPROJEnableNetwork())
        return gdal_run(false, locate_job, &job, error);
    gdal_scope scope;
    gdal_enter(&scope);
    trl_status status = locate_job(&job, &scope, error);
    gdal_leave();
    return status;
}

static trl_status close_job(void *user, gdal_scope *scope, trl_error *error) {
    (void)scope, (void)error;
    raster *r = user;
    for (uint32_t k = 0; k < r->datasets.idle_count; k++)
        gdal.GDALClose(r->datasets.idle[k]);
    for (uint32_t k = 0; k < r->transforms.idle_count; k++)
        gdal.OCTDestroyCoordinateTransformation(r->transforms.idle[k]);
    if (r->transform)
        gdal.OCTDestroyCoordinateTransformation(r->transform);
    gdal.VSIFree(r->crs);
    return TRL_OK;
}

static void release(void *user) {
    raster *r = user;
    if (gdal_run(r->allow_network, close_job, r, NULL) != TRL_OK)
        close_job(r, NULL, NULL);
    gdal_threads_let_go();
    pthread_mutex_destroy(&r->lock);
    pthread_cond_destroy(&r->returned);
    trl_host host = r->outer_host;
    host_free(&host, r->cells), host_free(&host, r->classes), host_free(&host, r);
}

static trl_status open_dataset(raster *r, const trl_raster_desc *d, gdal_scope *scope,
                               GDALDatasetH *dataset, trl_error *error) {
    TRY(raster_find(r, d, scope, dataset, error));
    trl_source *s = &r->source;
    s->width = (uint32_t)gdal.GDALGetRasterXSize(*dataset);
    s->height = (uint32_t)gdal.GDALGetRasterYSize(*dataset);
    uint64_t cells = (uint64_t)s->width * s->height;
    s->levels = r->remote ? raster_remote_levels(r, *dataset) : 0;
    if (MAX(s->width, s->height) > TRL_MAX_SOURCE_SIDE ||
        cells >> 2 * s->levels > TRL_MAX_SOURCE_CELLS)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it has %u by %u cells; the limits are %d a side and %llu in all", s->width,
                    s->height, TRL_MAX_SOURCE_SIDE, (unsigned long long)TRL_MAX_SOURCE_CELLS);
    TRY(raster_values(r, d, *dataset, error));
    TRY(raster_place(r, d, *dataset, scope, error));
    /* Nothing says when a remote file changes, so nothing of one is kept between runs. */
    if (cells > 1u << 24 && !r->remote &&
        cache_path(raster_identity(r, *dataset), ".pyramid", r->pyramid))
        s->pyramid_file = r->pyramid;
    /* GDAL may have complained of things that it then got past. */
    scope->failed = false;
    return raster_unpack(r, dataset, scope, error);
}

typedef struct opening {
    raster *r;
    const trl_raster_desc *desc;
} opening;

static trl_status open_job(void *user, gdal_scope *scope, trl_error *error) {
    const opening *job = user;
    raster *r = job->r;
    if (!r->allow_network && !gdal_job_is_confined())
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: this system has no seccomp filters, so only GDAL's own settings keep the "
                 "file off the network",
                 r->name);
    GDALDatasetH dataset = NULL;
    trl_status status = open_dataset(r, job->desc, scope, &dataset, error);
    if (dataset)
        r->datasets = (handle_pool){{dataset}, 1, 1};
    return status;
}

static trl_status open_raster(const trl_raster_desc *desc, bool use_as_found, raster **made,
                              trl_error *error) {
    trl_raster_desc d;
    trl_host host;
    TRY(DESC_READ(trl_raster_desc, &d, desc, error));
    TRY(DESC_READ(trl_host, &host, d.host, error));
    if (!d.file || (unsigned)d.use > TRL_USE_MASK)
        return FAIL(error, TRL_ERROR_ARGUMENT, "a raster needs a file and a use");
    TRY(gdal_load(error));
    raster *r = NEW(&host, raster, 1);
    if (!r)
        return FAIL_MEMORY(error);
    r->outer_host = host, r->host = gdal_job_host(&r->outer_host);
    r->use = d.use, r->use_as_found = use_as_found, r->allow_network = d.allow_network;
    r->source = (trl_source){.struct_size = sizeof r->source,
                             .name = r->name,
                             .user = r,
                             .read = read_cells,
                             .release = release,
                             .locate = locate};
    snprintf(r->name, sizeof r->name, "%s", d.file);
    pthread_mutex_init(&r->lock, NULL);
    pthread_cond_init(&r->returned, NULL);
    if (d.allow_network)
        gdal_add_services();
    gdal_threads_hold();
    trl_status status =
        explain_guard(r, gdal_run(d.allow_network, open_job, &(opening){r, &d}, error), error);
    if (status == TRL_OK) {
        *made = r;
        return TRL_OK;
    }
    error_prefix(error, "%s", d.file);
    release(r);
    return status;
}

trl_status raster_open(const trl_raster_desc *desc, raster **made, trl_error *error) {
    return open_raster(desc, false, made, error);
}

trl_status raster_open_as_found(const trl_raster_desc *desc, raster **made, trl_error *error) {
    return open_raster(desc, true, made, error);
}

trl_status trl_raster_open(const trl_raster_desc *desc, trl_source *source, trl_error *error) {
    raster *r;
    trl_source given;
    TRY(DESC_READ(trl_source, &given, source, error));
    TRY(raster_open(desc, &r, error));
    desc_write(source, &r->source, sizeof *source);
    return TRL_OK;
}
