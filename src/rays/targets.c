/* From a query's filter to what its probes can meet. */
#include "rays/hits.h"

#include <stdlib.h>

#define KNOWN_FLAGS (TRL_RAY_PROPS | TRL_RAY_WATER | TRL_RAY_NO_GROUND | TRL_RAY_NO_BUILDINGS)

static int by_number(const void *a, const void *b) {
    return COMPARE(*(const trl_layer *)a, *(const trl_layer *)b);
}

static trl_status check_layers(prop_set *props, const trl_filter *f, trl_error *error) {
    if (f->layer_count > TRL_MAX_LAYERS)
        return FAIL(error, TRL_ERROR_LIMIT, "a filter lists at most %d layers", TRL_MAX_LAYERS);
    if (!f->layers)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the filter's layers are NULL");
    if (!(f->flags & TRL_RAY_PROPS))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a filter that lists layers needs TRL_RAY_PROPS");
    rw_lock_begin_read(&props->lock);
    trl_layer end = props->next_layer;
    rw_lock_end_read(&props->lock);
    for (size_t k = 0; k < f->layer_count; k++)
        if (f->layers[k] >= end)
            return FAIL(error, TRL_ERROR_HANDLE, "the filter lists layer %u, but the world has %u",
                        f->layers[k], end);
    return TRL_OK;
}

trl_status targets_read_filter(targets *of, prop_set *props, const trl_filter *filter,
                               trl_error *error) {
    trl_filter f;
    TRY(DESC_READ(trl_filter, &f, filter, error));
    if (f.flags & ~KNOWN_FLAGS)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the ray flags 0x%x are unknown", f.flags);
    of->ground = !(f.flags & TRL_RAY_NO_GROUND);
    of->sea = f.flags & TRL_RAY_WATER;
    of->props = f.flags & TRL_RAY_PROPS;
    of->buildings = !(f.flags & TRL_RAY_NO_BUILDINGS);
    if (!f.layer_count)
        return TRL_OK;
    TRY(check_layers(props, &f, error));
    of->layers = NEW_RAW(props->pools.host, trl_layer, f.layer_count);
    if (!of->layers)
        return FAIL_MEMORY(error);
    memcpy(of->layers, f.layers, f.layer_count * sizeof *f.layers);
    sort(of->layers, f.layer_count, sizeof *f.layers, by_number);
    of->layer_count = f.layer_count;
    of->exclude = f.exclude;
    return TRL_OK;
}

bool targets_have_layer(const targets *of, trl_layer number) {
    if (!of->layer_count)
        return true;
    bool is_listed = bsearch(&number, of->layers, of->layer_count, sizeof number, by_number);
    return is_listed != of->exclude;
}
