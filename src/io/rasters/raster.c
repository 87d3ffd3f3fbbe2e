/* Opening a raster, step by step, and closing it. */
#include "base/maths.h"
#include "base/urls.h"
#include "io/rasters/steps.h"

/* With more cells than this, its coarser levels are worth keeping between runs. */
#define MAX_UNCACHED_CELLS (1u << 24)

typedef struct opening {
    raster *r;
    const trl_raster_desc *desc;
} opening;

static trl_status close_job(void *user, gdal_scope *scope, trl_error *error) {
    (void)scope;
    (void)error;
    raster *r = user;
    for (GDALDatasetH idle = raster_take_idle(r); idle; idle = raster_take_idle(r))
        gdal.GDALClose(idle);
    if (*r->decoded_name)
        gdal.VSIUnlink(r->decoded_name);
    for (uint32_t k = 0; k < r->idle_transform_count; k++)
        gdal.OCTDestroyCoordinateTransformation(r->idle_transforms[k]);
    if (r->transform)
        gdal.OCTDestroyCoordinateTransformation(r->transform);
    gdal.VSIFree(r->system_wkt);
    return TRL_OK;
}

static void release(void *user) {
    raster *r = user;
    /* It must be closed even if no thread can be started for that. */
    if (gdal_run(r->allow_network, close_job, r, NULL) != TRL_OK)
        close_job(r, NULL, NULL);
    gdal_threads_let_go();
    mutex_destroy(&r->lock);
    mutex_destroy(&r->mentions->lock);
    condition_destroy(&r->handle_returned);
    trl_host host = r->outer_host;
    host_free(&host, r->unpacked);
    host_free(&host, r->classes);
    host_free(&host, r->mentions);
    host_free(&host, r->axes.columns.centres);
    host_free(&host, r->axes.rows.centres);
    host_free(&host, r);
}

static trl_status read_size(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                            trl_error *error) {
    trl_source *source = &r->source;
    uint32_t columns = (uint32_t)gdal.GDALGetRasterXSize(dataset);
    uint32_t rows = (uint32_t)gdal.GDALGetRasterYSize(dataset);
    source->width = r->axes.transposed ? rows : columns;
    source->height = r->axes.transposed ? columns : rows;
    /* An overview averages each colour apart, which garbles a height that they encode. */
    source->levels = r->remote && !desc->encoding ? raster_remote_levels(r, dataset) : 0;
    /* Each level has a quarter of the cells of the one below. */
    uint64_t coarsest_cells = (uint64_t)source->width * source->height >> 2 * source->levels;
    if (MAX(source->width, source->height) > TRL_MAX_SOURCE_SIDE ||
        coarsest_cells > TRL_MAX_SOURCE_CELLS)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it has %u by %u cells; the limits are %d a side and %llu in all",
                    source->width, source->height, TRL_MAX_SOURCE_SIDE,
                    (unsigned long long)TRL_MAX_SOURCE_CELLS);
    return TRL_OK;
}

static trl_status take_steps(raster *r, const trl_raster_desc *desc, gdal_scope *scope,
                             GDALDatasetH *dataset, trl_error *error) {
    TRY(raster_find(r, desc, scope, dataset, error));
    TRY(raster_read_axes(r, desc, dataset, error));
    TRY(read_size(r, desc, *dataset, error));
    TRY(raster_interpret_values(r, desc, *dataset, error));
    TRY(raster_place(r, desc, *dataset, scope, error));
    if (r->use == TRL_USE_ELEVATION)
        TRY(raster_settle_heights(r, desc, *dataset, error));
    if (r->use == TRL_USE_IMAGERY)
        raster_note_collar(r, *dataset);
    bool is_large = (uint64_t)r->source.width * r->source.height > MAX_UNCACHED_CELLS;
    /* What was decoded is in memory, so its levels are quickly made again. */
    if (is_large && !*r->decoded_name &&
        raster_cache_path(r, *dataset, ".pyramid", r->pyramid_file))
        r->source.pyramid_file = r->pyramid_file;
    /* GDAL may have complained of things that it then got past. */
    scope->failed = false;
    return *r->decoded_name ? TRL_OK : raster_unpack(r, dataset, scope, error);
}

static trl_status open_job(void *user, gdal_scope *scope, trl_error *error) {
    const opening *job = user;
    raster *r = job->r;
    if (!r->allow_network && !gdal_job_is_confined())
        raster_note(r, TRL_LOG_WARNING,
                    "this system has no seccomp filters, so only GDAL's own settings keep the "
                    "file off the network");
    GDALDatasetH dataset = NULL;
    trl_status status = take_steps(r, job->desc, scope, &dataset, error);
    if (dataset)
        raster_keep_idle(r, dataset);
    if (status == TRL_OK)
        raster_pass_on_warnings(r, scope);
    r->notes = NULL;
    return status;
}

/* From here on, `release` undoes it. NULL if out of memory. */
static raster *new_raster(const trl_host *host, const trl_raster_desc *desc) {
    raster *r = NEW(host, raster, 1);
    mention_list *mentions = NEW(host, mention_list, 1);
    if (!r || !mentions) {
        host_free(host, r);
        host_free(host, mentions);
        return NULL;
    }
    r->mentions = mentions;
    r->outer_host = *host;
    r->host = gdal_job_host(&r->outer_host);
    r->use = desc->use;
    r->allow_network = desc->allow_network;
    snprintf(r->name, sizeof r->name, "%s", desc->file);
    r->source = (trl_source){.struct_size = sizeof r->source,
                             .name = r->name,
                             .user = r,
                             .read = raster_source_read,
                             .release = release,
                             .locate = raster_source_locate,
                             .lowers_bare_ground = true};
    gdal_threads_hold();
    return r;
}

static trl_status open_raster(const trl_raster_desc *given, bool detect_imagery,
                              raster_notes *notes, raster **opened, trl_error *error) {
    trl_raster_desc desc;
    trl_host host;
    TRY(DESC_READ(trl_raster_desc, &desc, given, error));
    TRY(DESC_READ(trl_host, &host, desc.host, error));
    if (!desc.file || (unsigned)desc.use > TRL_USE_MASK)
        return FAIL(error, TRL_ERROR_ARGUMENT, "a raster needs a file and a use");
    TRY(gdal_load(error));

    raster *r = new_raster(&host, &desc);
    if (!r)
        return FAIL_MEMORY(error);
    r->detect_imagery = detect_imagery;
    r->notes = notes;
    if (desc.allow_network)
        gdal_add_services();
    opening job = {r, &desc};
    trl_status status = gdal_run(desc.allow_network, open_job, &job, error);
    if (status == TRL_OK) {
        *opened = r;
        return TRL_OK;
    }
    raster_advise_network(r, status, error);
    redact_urls(r->name);
    error_prefix(error, "%s", r->name);
    release(r);
    return status;
}

trl_status raster_open(const trl_raster_desc *desc, raster_notes *notes, raster **opened,
                       trl_error *error) {
    return open_raster(desc, false, notes, opened, error);
}

trl_status raster_open_as_found(const trl_raster_desc *desc, raster **opened, trl_error *error) {
    return open_raster(desc, true, NULL, opened, error);
}
