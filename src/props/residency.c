#include "props/residency.h"

/* Cells load this much farther out than they show, so that they are there in time. */
#define LEAD 0.12
#define FILLS_PER_THREAD 8

static void run_fill(job *work) {
    resident_cell *cell = CONTAINER_OF(work, resident_cell, work);
    sampler s;
    sampler_open(&s, cell->props->ground);
    scatter_fill(cell->props, cell->layer, &cell->chunk, &s,
                 cell->batches + cell->layer->model_count);
    cell->error.status = sampler_close(&s, &cell->error);
}

static void free_cell(const trl_host *host, resident_cell *cell) {
    for (size_t k = 0; k < 2 * cell->layer->model_count; k++)
        batch_free(host, &cell->batches[k]);
    host_free(host, cell);
}

static trl_status collect(residency *r, trl_error *error) {
    const trl_host *host = r->props->pools.host;
    trl_status status = TRL_OK;
    size_t kept = 0;
    for (size_t k = 0; k < r->filling.count; k++) {
        resident_cell *cell = r->filling.items[k];
        if (!job_done(&cell->work)) {
            r->filling.items[kept++] = cell;
            continue;
        }
        cell->filling = false;
        if (cell->error.status != TRL_OK)
            status = error_copy(error, &cell->error), cell->stale = true;
        r->layers.items[cell->layer->number].changed |= cell->stale;
        for (size_t variant = 0, count = cell->layer->model_count;
             variant < count && cell->error.status == TRL_OK; variant++) {
            batch_free(host, &cell->batches[variant]);
            cell->batches[variant] = cell->batches[count + variant];
            cell->batches[count + variant] = (batch){0};
        }
    }
    r->filling.count = kept;
    return status;
}

typedef struct search {
    residency *r;
    const layer *l;
    resident_layer *own;
    vector camera;
    bool preload;
} search;

static bool want_cell(void *user, const trl_chunk *chunk, disc extent) {
    const search *s = user;
    const trl_host *host = s->r->props->pools.host;
    resident_cell *cell = map_get(&s->own->cells, scatter_cell_number(chunk));
    if (!cell) {
        cell = host_new(host, 1, sizeof *cell + 2 * s->l->model_count * sizeof(batch));
        if (!cell || !map_put(host, &s->own->cells, scatter_cell_number(chunk), cell)) {
            host_free(host, cell);
            return false;
        }
        cell->props = s->r->props, cell->layer = s->l, cell->chunk = *chunk, cell->extent = extent,
        cell->stale = true;
    }
    if (cell->wanted == s->r->searches)
        return true;
    cell->wanted = s->r->searches;
    cell->range = distance(extent.centre, s->camera) + (s->preload ? 1e9 : 0);
    return (s->preload || ARRAY_PUSH(host, &s->own->around, cell)) &&
           (!cell->stale || cell->filling || ARRAY_PUSH(host, &s->own->waiting, cell));
}

static void drop_unwanted(const residency *r, resident_layer *own) {
    for (size_t k = 0; k < own->cells.capacity;) {
        resident_cell *cell = own->cells.entries[k].value;
        if (!cell || cell->wanted == r->searches || cell->filling) {
            k++;
            continue;
        }
        map_remove(&own->cells, own->cells.entries[k].key);
        free_cell(r->props->pools.host, cell);
    }
}

static int farthest_first(const void *a, const void *b) {
    return COMPARE((*(resident_cell *const *)b)->range, (*(resident_cell *const *)a)->range);
}

/* The ground whose instances may be within the cull distance. Its radius is negative if none is. */
static disc in_range(const layer *l, const terrain *ground, const sight *s) {
    if (!s || l->removed)
        return (disc){.radius = -1};
    double reach = (l->cull_distance + l->scatter.reach) *
                   (s->body.polar_radius > 0 ? square(s->body.radius / s->body.polar_radius) : 1) *
                   1.005;
    double above = greater(0, s->altitude - lesser(terrain_top(ground, (disc){s->site, reach}),
                                                   l->scatter.rule.height[1]));
    double lead = s->settle ? 0 : LEAD * reach;
    return (disc){s->site, above < reach + lead
                               ? sqrt(square(reach) - square(greater(0, above - lead)))
                               : -1};
}

static bool still_serves(disc searched, disc needed, double lead) {
    if (searched.radius < 0 || needed.radius < 0)
        return searched.radius < 0 && needed.radius < 0;
    double spare = searched.radius - needed.radius - distance(searched.centre, needed.centre);
    return spare >= lead / 2 && spare <= 2 * lead;
}

static bool search_layer(residency *r, const layer *l, resident_layer *own, disc needed,
                         disc preload, double lead) {
    if (!own->changed && still_serves(own->searched, needed, lead) &&
        still_serves(own->preloaded, preload, lead))
        return true;
    r->searches++;
    own->around.count = own->waiting.count = 0;
    own->searched = (disc){needed.centre, needed.radius < 0 ? -1 : needed.radius + lead};
    own->preloaded = (disc){preload.centre, preload.radius < 0 ? -1 : preload.radius + lead};
    own->changed = true;
    if (needed.radius >= 0 && !scatter_cells(r->props, l, own->searched, want_cell,
                                             &(search){r, l, own, needed.centre, false}))
        return false;
    if (preload.radius >= 0 && !scatter_cells(r->props, l, own->preloaded, want_cell,
                                              &(search){r, l, own, preload.centre, true}))
        return false;
    own->changed = false;
    drop_unwanted(r, own);
    ARRAY_SORT(&own->waiting, farthest_first);
    return true;
}

static void note_changes(residency *r) {
    for (disc area; edits_next_change(&r->props->ground->edits, &r->changes_seen, &area);)
        for (resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count; own++)
            for (size_t k = 0; k < own->cells.capacity; k++) {
                resident_cell *cell = own->cells.entries[k].value;
                /* Slopes are measured a metre beyond the cell. */
                if (cell && discs_touch(cell->extent, (disc){area.centre, area.radius + 1}))
                    cell->stale = own->changed = true;
            }
    for (size_t k = 0; k < r->layers.count; k++) {
        const scatter *s = &r->props->layers.items[k]->scatter;
        for (resident_layer *own = &r->layers.items[k]; own->hidden_seen < s->hidden_in_order.count;
             own->hidden_seen++) {
            resident_cell *cell = map_get(&own->cells, s->hidden_in_order.items[own->hidden_seen] >>
                                                           SCATTER_INDEX_BITS);
            if (cell)
                cell->stale = own->changed = true;
        }
    }
}

/* Takes turns among the layers, so that a vast one does not starve the grass at the camera's feet.
 */
static void start_fills(residency *r, size_t most) {
    for (bool any = true; any;) {
        any = false;
        for (resident_layer *own = r->layers.items;
             own < r->layers.items + r->layers.count && r->filling.count < most; own++) {
            if (!own->waiting.count)
                continue;
            resident_cell *cell = r->filling.items[r->filling.count++] =
                own->waiting.items[--own->waiting.count];
            cell->stale = false;
            any = cell->filling = true;
            jobs_submit(r->props->pools.jobs, &cell->work, run_fill);
        }
    }
}

trl_status residency_update(residency *r, const terrain *ground, const sight *s,
                            const sight *preload, bool wait, trl_error *error) {
    const prop_set *props = r->props;
    const trl_host *host = props->pools.host;
    size_t most = (size_t)FILLS_PER_THREAD * jobs_threads(props->pools.jobs) * (wait ? 16 : 1);
    if (!ARRAY_RESERVE(host, &r->filling, most) ||
        !ARRAY_RESERVE(host, &r->layers, props->layers.count))
        return FAIL_MEMORY(error);
    while (r->layers.count < props->layers.count)
        r->layers.items[r->layers.count++] = (resident_layer){.changed = true};
    note_changes(r);
    do {
        for (size_t k = 0; wait && k < r->filling.count; k++)
            jobs_wait(props->pools.jobs, &r->filling.items[k]->work);
        TRY(collect(r, error));
        for (size_t k = 0; k < r->layers.count; k++) {
            const layer *l = props->layers.items[k];
            if (l->scattered && !search_layer(r, l, &r->layers.items[k], in_range(l, ground, s),
                                              in_range(l, ground, preload),
                                              s->settle ? 0 : LEAD * l->cull_distance))
                return FAIL_MEMORY(error);
        }
        /* While the ground is still settling, the range is not yet known. */
        if (wait || !s->settle)
            start_fills(r, most);
    } while (wait && r->filling.count);
    r->missing = r->filling.count;
    for (size_t k = 0; k < r->layers.count; k++)
        r->missing += r->layers.items[k].waiting.count;
    return TRL_OK;
}

void residency_free(residency *r) {
    const trl_host *host = r->props->pools.host;
    for (size_t k = 0; k < r->filling.count; k++)
        jobs_recall(r->props->pools.jobs, &r->filling.items[k]->work);
    for (size_t k = 0; k < r->filling.count; k++)
        jobs_wait(r->props->pools.jobs, &r->filling.items[k]->work);
    for (resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count; own++) {
        for (size_t k = 0; k < own->cells.capacity; k++)
            if (own->cells.entries[k].value)
                free_cell(host, own->cells.entries[k].value);
        map_free(host, &own->cells);
        ARRAY_FREE(host, &own->around);
        ARRAY_FREE(host, &own->waiting);
    }
    ARRAY_FREE(host, &r->layers);
    ARRAY_FREE(host, &r->filling);
}
