#include "io/sources/filter.h"

#include "base/maths.h"
#include "io/common/bodies.h"
#include "io/common/context.h"

#include <string.h>

#define TASK "surveying the ground"

trl_status filter_read(void *user, const trl_window *window, void *cells, trl_error *error) {
    const trl_source *inner = &((const filter *)user)->inner;
    return inner->read(inner->user, window, cells, error);
}

static trl_status locate(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                         trl_error *error) {
    const trl_source *inner = &((const filter *)user)->inner;
    return inner->locate(inner->user, count, at, cells, error);
}

static bool is_ready(void *user, const trl_window *window) {
    const trl_source *inner = &((const filter *)user)->inner;
    return inner->is_ready(inner->user, window);
}

static void release(void *user) {
    filter *f = user;
    if (--f->holders)
        return;
    if (f->free_own)
        f->free_own(f);
    if (f->inner.release)
        f->inner.release(f->inner.user);
    trl_host host = f->host;
    host_free(&host, f);
}

void *filter_wrap(const trl_host *host, trl_source *source, size_t size, uint64_t key) {
    filter *f = host_new(host, 1, size);
    if (!f)
        return NULL;
    f->host = *host;
    f->inner = *source;
    f->inner.scale = source->scale != 0 ? source->scale : 1;
    f->holders = 1;
    source->user = f;
    source->read = filter_read;
    source->release = release;
    source->locate = source->locate ? locate : NULL;
    source->is_ready = source->is_ready ? is_ready : NULL;
    if (source->pyramid_file) {
        const char *name = path_last_part(source->pyramid_file);
        snprintf(f->pyramid_file, sizeof f->pyramid_file, "%.*s%016llx.pyramid",
                 (int)(name - source->pyramid_file), source->pyramid_file,
                 (unsigned long long)hash_text(key, name));
        source->pyramid_file = f->pyramid_file;
    }
    return f;
}

trl_status source_locate(const trl_body *body, const trl_source *source, const double at[2],
                         double cell[2], trl_error *error) {
    if (source->locate)
        return source->locate(source->user, 1, (const double(*)[2])at, (double(*)[2])cell, error);
    bool flat = body->radius == 0;
    double half_width = source->step[0] * source->width / 2;
    double east = at[east_index(flat)] - source->origin[0];
    cell[0] = (flat ? east : half_width + remainder(east - half_width, 360)) / source->step[0];
    cell[1] = (at[north_index(flat)] - source->origin[1]) / source->step[1];
    return TRL_OK;
}

/* `row` has room for one of the level. */
static trl_status read_rows(const trl_host *host, const trl_source *source, uint32_t level,
                            float *row, overview *view, trl_error *error) {
    uint32_t stride = view->step >> level;
    uint32_t width = (uint32_t)divide_up(source->width, 1u << level);
    uint32_t height = (uint32_t)divide_up(source->height, 1u << level);
    double scale = source->scale != 0 ? source->scale : 1;
    for (uint32_t y = 0; y < view->height; y++) {
        if (stride > 4)
            host_progress(host, TASK, (double)y / view->height);
        trl_window window = {level, 0, MIN(y * stride + stride / 2, height - 1), width, 1};
        TRY(source->read(source->user, &window, row, error));
        for (uint32_t x = 0; x < view->width; x++) {
            float value = row[MIN(x * stride + stride / 2, width - 1)];
            view->values[(size_t)y * view->width + x] =
                fabsf(value) < 1e30f ? (float)(value * scale + source->offset) : NAN;
        }
    }
    return TRL_OK;
}

trl_status overview_read(const trl_host *host, const trl_source *source, uint32_t side,
                         overview *view, trl_error *error) {
    uint32_t level = 0;
    while (MAX(source->width, source->height) > (uint64_t)side << level)
        level++;
    *view = (overview){.step = 1u << level};
    view->width = (uint32_t)divide_up(source->width, view->step);
    view->height = (uint32_t)divide_up(source->height, view->step);
    level = MIN(level, source->levels);
    view->values = NEW_RAW(host, float, (size_t)view->width * view->height);
    float *row = NEW_RAW(host, float, divide_up(source->width, 1u << level));
    trl_status status =
        row && view->values ? read_rows(host, source, level, row, view, error) : FAIL_MEMORY(error);
    if (view->step >> level > 4)
        host_progress(host, TASK, 1);
    host_free(host, row);
    if (status != TRL_OK) {
        host_free(host, view->values);
        view->values = NULL;
    }
    return under_name(status, source->name ? source->name : "a source", error);
}
