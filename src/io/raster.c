/* Opening a raster, what its values mean, and serving its cells to any thread. */
#include "io/raster.h"

#include "base/maths.h"

#include <string.h>

static void *borrow(raster *r, handle_pool *pool) {
    pthread_mutex_lock(&r->lock);
    while (!pool->idle_count && pool->made == MOST_HANDLES)
        pthread_cond_wait(&r->returned, &r->lock);
    void *handle = pool->idle_count ? pool->idle[--pool->idle_count] : NULL;
    if (!handle) {
        handle = pool == &r->datasets
                     ? gdal.GDALOpenEx(r->open_name, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, NULL,
                                       NULL, NULL)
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

static trl_status read_cells(void *user, const trl_window *window, void *cells, trl_error *error) {
    raster *r = user;
    if (r->cells) {
        for (size_t y = 0; y < window->height; y++)
            memcpy((uint8_t *)cells + 4 * y * window->width,
                   r->cells + 4 * ((window->y + y) * r->source.width + window->x),
                   (size_t)4 * window->width);
        return TRL_OK;
    }
    gdal_scope scope;
    gdal_enter(&scope);
    GDALDatasetH dataset = borrow(r, &r->datasets);
    bool read = dataset && raster_read(r, dataset, window, cells) && !scope.failed;
    /* A dataset that failed may keep a block of zeros, and report nothing the next time. */
    if (dataset && !read)
        gdal.GDALClose(dataset);
    if (dataset)
        give_back(r, &r->datasets, read ? dataset : NULL);
    gdal_leave();
    return read ? TRL_OK
                : FAIL(error, TRL_ERROR_FILE,
                       "cannot read the cells at column %u, row %u; it may be truncated or "
                       "damaged: %s",
                       window->x, window->y, gdal_reason(&scope, "out of memory"));
}

static trl_status locate(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                         trl_error *error) {
    raster *r = user;
    gdal_scope scope;
    gdal_enter(&scope);
    OGRCoordinateTransformationH transform = r->transform ? borrow(r, &r->transforms) : NULL;
    if (transform || !r->transform)
        raster_to_cells(r, transform, count, at, cells);
    if (transform)
        give_back(r, &r->transforms, transform);
    gdal_leave();
    return transform || !r->transform
               ? TRL_OK
               : FAIL(error, TRL_ERROR_FORMAT, "%s",
                      gdal_reason(&scope, "its projection cannot be copied"));
}

static void release(void *user) {
    raster *r = user;
    gdal_scope scope;
    gdal_enter(&scope);
    for (uint32_t k = 0; k < r->datasets.idle_count; k++)
        gdal.GDALClose(r->datasets.idle[k]);
    for (uint32_t k = 0; k < r->transforms.idle_count; k++)
        gdal.OCTDestroyCoordinateTransformation(r->transforms.idle[k]);
    if (r->transform)
        gdal.OCTDestroyCoordinateTransformation(r->transform);
    gdal.VSIFree(r->crs);
    gdal_leave();
    pthread_mutex_destroy(&r->lock);
    pthread_cond_destroy(&r->returned);
    trl_host host = r->host;
    host_free(&host, r->cells), host_free(&host, r->classes), host_free(&host, r);
}

static double metres_in(const char *unit) {
    static const struct {
        const char *names;
        double metres;
    } units[] = {{"|m|metre|metres|meter|meters|", 1},
                 {"|ft|foot|feet|international foot|", 0.3048},
                 {"|us-ft|ftus|us survey foot|us survey feet|foot_us|", 1200.0 / 3937},
                 {"|km|kilometre|kilometres|kilometer|kilometers|", 1000},
                 {"|dm|decimetre|decimeter|", 0.1},
                 {"|cm|centimetre|centimetres|centimeter|centimeters|", 0.01},
                 {"|mm|millimetre|millimetres|millimeter|millimeters|", 0.001}};
    char wanted[40];
    snprintf(wanted, sizeof wanted, "|%s|", unit);
    for (size_t k = 0; k < COUNT_OF(units); k++)
        if (strcasestr(units[k].names, wanted))
            return units[k].metres;
    return 0;
}

static trl_status scale_heights(raster *r, const trl_raster_desc *d, GDALRasterBandH band,
                                trl_error *error) {
    trl_source *s = &r->source;
    bool ranged = d->height_range[0] != 0 || d->height_range[1] != 0;
    if (ranged) {
        if (!(d->height_range[0] < d->height_range[1]))
            return FAIL(error, TRL_ERROR_ARGUMENT, "height_range must ascend");
        double span = gdal.GDALDataTypeIsFloating(r->type)
                          ? 1
                          : exp2(gdal.GDALGetDataTypeSizeBits(r->type)) - 1;
        s->scale = (d->height_range[1] - d->height_range[0]) / span;
        s->offset =
            d->height_range[0] +
            (gdal.GDALDataTypeIsSigned(r->type) && span > 1 ? (span + 1) / 2 * s->scale : 0);
    }
    const char *unit = d->unit ? d->unit : ranged ? "m" : gdal.GDALGetRasterUnitType(band);
    double metres = metres_in(unit);
    if (d->unit && metres == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the unit \"%s\" is unknown; use m, ft, us-ft, km, cm or mm", unit);
    snprintf(r->unit, sizeof r->unit, "%s", metres > 0 ? unit : "m (assumed)");
    if (metres == 0 && *unit)
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: its unit \"%s\" is unknown, so heights are assumed to be metres; set "
                 "\"unit\" in a scene file to change that",
                 r->name, unit);
    else if (metres == 0)
        host_log(&r->host, TRL_LOG_NOTE,
                 "%s: it names no unit, so heights are assumed to be metres; set \"unit\" or "
                 "\"height_range\" in a scene file to change that",
                 r->name);
    s->scale *= metres > 0 ? metres : 1;
    s->offset *= metres > 0 ? metres : 1;
    if (!d->band && gdal.GDALGetRasterColorInterpretation(band) == GCI_RedBand)
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: it is a colour picture, and its red is taken for heights; to drape it over "
                 "the ground, list it under \"imagery\" in a scene file",
                 r->name);
    if (r->type == GDT_Byte)
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: it has only 8 bits a cell, so slopes will show as steps; use a 16-bit or "
                 "float copy if there is one",
                 r->name);
    return TRL_OK;
}

static trl_status understand_values(raster *r, const trl_raster_desc *d, GDALDatasetH dataset,
                                    trl_error *error) {
    r->band = d->band ? (int)MIN(d->band, INT32_MAX) : 1;
    if (r->band > gdal.GDALGetRasterCount(dataset))
        return FAIL(error, TRL_ERROR_FORMAT, "it has no band %d", r->band);
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->band);
    r->type = gdal.GDALGetRasterDataType(band);
    if (gdal.GDALDataTypeIsComplex(r->type))
        return FAIL(error, TRL_ERROR_FORMAT, "its values are complex numbers");
    int declared = 0;
    r->nodata = d->nodata ? *d->nodata : gdal.GDALGetRasterNoDataValue(band, &declared);
    r->has_nodata = d->nodata || declared;
    r->source.scale = gdal.GDALGetRasterScale(band, NULL);
    r->source.offset = gdal.GDALGetRasterOffset(band, NULL);
    if (r->use == TRL_USE_ELEVATION)
        return scale_heights(r, d, band, error);
    if (r->use == TRL_USE_IMAGERY) {
        colour_bands_choose(dataset, d->linear, &r->colours);
        if (r->type != GDT_Byte)
            host_log(
                &r->host, TRL_LOG_NOTE,
                "%s: white is assumed to be %g, in %s; convert it to 8-bit sRGB to choose yourself",
                r->name, r->colours.white, r->colours.linear ? "linear light" : "sRGB");
    } else if (d->class_count) {
        if (!(r->classes = NEW(&r->host, double, d->class_count)))
            return FAIL_MEMORY(error);
        memcpy(r->classes, d->classes, d->class_count * sizeof(double));
        r->class_count = d->class_count, r->source.scale = 1, r->source.offset = 0;
    } else if (r->type == GDT_Byte && r->source.scale == 1) {
        double range[2] = {0, 0};
        gdal.GDALComputeRasterMinMax(band, TRUE, range);
        r->source.scale = range[1] > 1 ? 1.0 / 255 : 1;
    }
    return TRL_OK;
}

static trl_status open_dataset(raster *r, const trl_raster_desc *d, const gdal_scope *scope,
                               GDALDatasetH *dataset, trl_error *error) {
    TRY(raster_find(r, d, scope, dataset, error));
    r->source.width = (uint32_t)gdal.GDALGetRasterXSize(*dataset);
    r->source.height = (uint32_t)gdal.GDALGetRasterYSize(*dataset);
    TRY(understand_values(r, d, *dataset, error));
    TRY(raster_place(r, d, *dataset, scope, error));
    if ((uint64_t)r->source.width * r->source.height > 1u << 24 &&
        cache_path(raster_identity(r, *dataset), ".pyramid", r->pyramid))
        r->source.pyramid_file = r->pyramid;
    return TRL_OK;
}

trl_status raster_open(const trl_raster_desc *desc, raster **made, trl_error *error) {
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
    r->host = host, r->use = d.use;
    r->source = (trl_source){.struct_size = sizeof r->source,
                             .name = r->name,
                             .user = r,
                             .read = read_cells,
                             .release = release,
                             .locate = locate};
    snprintf(r->name, sizeof r->name, "%s", d.file);
    pthread_mutex_init(&r->lock, NULL);
    pthread_cond_init(&r->returned, NULL);
    gdal_scope scope;
    gdal_enter(&scope);
    plain_locale held = locale_enter();
    GDALDatasetH dataset = NULL;
    trl_status status = open_dataset(r, &d, &scope, &dataset, error);
    /* GDAL may have complained of things that it then got past. */
    scope.failed = false;
    if (status == TRL_OK)
        status = raster_unpack(r, &dataset, &scope, error);
    if (dataset)
        r->datasets = (handle_pool){{dataset}, 1, 1};
    locale_leave(held);
    gdal_leave();
    if (status == TRL_OK) {
        *made = r;
        return TRL_OK;
    }
    error_prefix(error, "%s", d.file);
    release(r);
    return status;
}

trl_status trl_raster_open(const trl_raster_desc *desc, trl_source *source, trl_error *error) {
    raster *r;
    TRY(raster_open(desc, &r, error));
    desc_write(source, &r->source, sizeof *source);
    return TRL_OK;
}
