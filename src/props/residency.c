#include "props/residency.h"

#include "props/scatter_faces.h"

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
        r->revision++;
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

/* A spare cell's arrays go to the batches that are filled next. */
static resident_cell *new_cell(const trl_host *host, const layer *l, resident_layer *own) {
    resident_cell *cell = own->spare;
    if (!cell)
        return host_new(host, 1, sizeof *cell + 2 * l->model_count * sizeof(batch));
    own->spare = cell->next_spare;
    for (batch *b = cell->batches; b < cell->batches + l->model_count; b++) {
        if (!b->instances.items)
            continue;
        batch_free(host, b + l->model_count);
        b[l->model_count] = *b;
        *b = (batch){0};
    }
    return cell;
}

static void spare_cell(resident_layer *own, resident_cell *cell) {
    cell->next_spare = own->spare;
    own->spare = cell;
}

static void free_spares(const trl_host *host, resident_layer *own) {
    for (resident_cell *cell; (cell = own->spare);) {
        own->spare = cell->next_spare;
        free_cell(host, cell);
    }
}

static bool want_cell(void *user, const trl_chunk *chunk, disc extent) {
    const search *s = user;
    const trl_host *host = s->r->props->pools.host;
    resident_cell *cell = map_get(&s->own->cells, scatter_cell_number(chunk));
    if (!cell) {
        if (!(cell = new_cell(host, s->l, s->own)))
            return false;
        cell->props = s->r->props, cell->layer = s->l, cell->chunk = *chunk, cell->extent = extent,
        cell->stale = true;
        cell->has_ground = false;
        cell->shadow.known = 0;
        if (!map_put(host, &s->own->cells, scatter_cell_number(chunk), cell)) {
            spare_cell(s->own, cell);
            return false;
        }
    }
    if (cell->wanted == s->r->searches)
        return true;
    cell->wanted = s->r->searches;
    cell->unwanted_since = 0;
    cell->is_needed = false;
    cell->range = distance(extent.centre, s->camera) + (s->preload ? 1e9 : 0);
    return (s->preload || ARRAY_PUSH(host, &s->own->around, cell)) &&
           (!cell->stale || cell->filling || ARRAY_PUSH(host, &s->own->waiting, cell));
}

static bool is_kept(const residency *r, resident_cell *cell) {
    if (cell->wanted == r->searches || cell->filling)
        return true;
    if (!cell->unwanted_since)
        cell->unwanted_since = r->updates;
    return !cell->layer->removed && r->updates < cell->unwanted_since + r->patience;
}

static void drop_unwanted(const residency *r, resident_layer *own) {
    for (size_t k = 0; k < own->cells.capacity;) {
        resident_cell *cell = own->cells.entries[k].value;
        if (!cell || is_kept(r, cell)) {
            k++;
            continue;
        }
        map_remove(&own->cells, own->cells.entries[k].key);
        spare_cell(own, cell);
    }
}

/* Shell sort, because qsort allocates. */
static void sort_farthest_first(resident_cell **cells, size_t count) {
    for (size_t gap = count / 3 + 1;; gap = (gap + 1) / 3) {
        for (size_t k = gap, to; k < count; k++) {
            resident_cell *cell = cells[k];
            for (to = k; to >= gap && cells[to - gap]->range < cell->range; to -= gap)
                cells[to] = cells[to - gap];
            cells[to] = cell;
        }
        if (gap == 1)
            return;
    }
}

/* The ground whose instances may be within the cull distance. Its radius is negative if none is. */
static disc in_range(const layer *l, const terrain *ground, const sight *s) {
    if (!s || l->removed)
        return (disc){.radius = -1};
    double reach = (l->cull_distance + l->scatter.reach) *
                   (s->body.polar_radius > 0 ? square(s->body.radius / s->body.polar_radius) : 1) *
                   1.005;
    /* Parallel rays see all of a layer or none, as from their one range. */
    if (s->fixed_range > 0)
        return (disc){s->site, s->fixed_range <= l->cull_distance ? reach : -1};
    double above = greater(0, s->altitude - lesser(terrain_top(ground, (disc){s->site, reach}),
                                                   l->scatter.rule.height[1]));
    double lead = s->settle ? 0 : LEAD * reach;
    return (disc){s->site, above < reach + lead
                               ? sqrt(square(reach) - square(greater(0, above - lead)))
                               : -1};
}

static bool still_serves(const layer *l, disc searched, disc needed, double lead) {
    if (searched.radius < 0 || needed.radius < 0)
        return searched.radius < 0 && needed.radius < 0;
    double spare = searched.radius - needed.radius - distance(searched.centre, needed.centre);
    return spare >= lead / 2 && spare <= 2 * LEAD * l->cull_distance;
}

static bool search_layer(residency *r, const layer *l, resident_layer *own, disc needed,
                         disc preload, double lead) {
    if (!own->changed && still_serves(l, own->searched, needed, lead) &&
        still_serves(l, own->preloaded, preload, lead))
        return true;
    r->searches++, r->revision++;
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
    if (l->removed)
        free_spares(r->props->pools.host, own);
    sort_farthest_first(own->waiting.items, own->waiting.count);
    return true;
}

/* Marks every cell that has the id. */
static void note_hidden(const prop_set *props, const scatter *s, resident_layer *own, uint64_t id) {
    uint64_t end = (uint64_t)scatter_face_count(props->faces) << 2 * s->level;
    for (uint64_t number = id >> SCATTER_INDEX_BITS; number < end; number += SCATTER_CELL_IDS) {
        resident_cell *cell = map_get(&own->cells, number);
        if (!cell)
            continue;
        cell->stale = true;
        own->changed = true;
    }
}

static void note_changes(residency *r) {
    for (disc area; edits_next_change(&r->props->ground->edits, &r->changes_seen, &area);)
        for (resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count; own++)
            for (size_t k = 0; k < own->cells.capacity; k++) {
                resident_cell *cell = own->cells.entries[k].value;
                /* Slopes are measured a metre beyond the cell. */
                if (cell && discs_touch(cell->extent, (disc){area.centre, area.radius + 1}))
                    cell->stale = own->changed = true;
                /* Its bounds are of whole patches, which reach well past it. */
                if (cell &&
                    discs_touch((disc){cell->extent.centre, 4 * cell->extent.radius + 2}, area))
                    cell->has_ground = false;
            }
    for (size_t k = 0; k < r->layers.count; k++) {
        const scatter *s = &r->props->layers.items[k]->scatter;
        for (resident_layer *own = &r->layers.items[k]; own->hidden_seen < s->hidden_in_order.count;
             own->hidden_seen++)
            note_hidden(r->props, s, own, s->hidden_in_order.items[own->hidden_seen]);
    }
}

static void start_fill(residency *r, resident_cell *cell, list *gathered) {
    r->filling.items[r->filling.count++] = cell;
    cell->stale = false, cell->filling = true;
    jobs_gather(gathered, &cell->work, run_fill);
}

static bool wants_more(const resident_layer *own) {
    return own->waiting.count &&
           (own->loads_ahead || own->waiting.items[own->waiting.count - 1]->matters);
}

/* Takes turns among the layers, so that a vast one does not starve the grass at the camera's feet.
 */
static void start_waiting(residency *r, size_t most) {
    list gathered;
    list_clear(&gathered);
    for (bool any = true; any;) {
        any = false;
        for (resident_layer *own = r->layers.items;
             own < r->layers.items + r->layers.count && r->filling.count < most; own++) {
            if (!wants_more(own))
                continue;
            start_fill(r, own->waiting.items[--own->waiting.count], &gathered);
            any = true;
        }
    }
    jobs_submit_all(r->props->pools.jobs, &gathered);
}

static bool start_needed(residency *r, resident_layer *own) {
    if (!ARRAY_RESERVE(r->props->pools.host, &r->filling, r->filling.count + own->waiting.count))
        return false;
    size_t kept = 0;
    list gathered;
    list_clear(&gathered);
    for (size_t k = 0; k < own->waiting.count; k++) {
        resident_cell *cell = own->waiting.items[k];
        if (cell_is_needed(own, cell))
            start_fill(r, cell, &gathered);
        else
            own->waiting.items[kept++] = cell;
    }
    own->waiting.count = kept;
    jobs_submit_all(r->props->pools.jobs, &gathered);
    return true;
}

static bool fill_is_needed(const residency *r, const resident_cell *cell) {
    return cell_is_needed(&r->layers.items[cell->layer->number], cell);
}

static void take_stock(residency *r) {
    r->busy = r->filling.count, r->missing = false;
    for (size_t k = 0; k < r->filling.count && !r->missing; k++)
        r->missing = fill_is_needed(r, r->filling.items[k]);
    for (const resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count;
         own++) {
        r->busy |= wants_more(own);
        for (size_t k = own->waiting.count; k-- && !r->missing;)
            r->missing = cell_is_needed(own, own->waiting.items[k]);
    }
}

static trl_status search_layers(residency *r, const terrain *ground, const sight *s,
                                const sight *preload, trl_error *error) {
    TRY(collect(r, error));
    double moved = distance(s->eye, r->last_eye);
    for (size_t k = 0; k < r->layers.count; k++) {
        const layer *l = r->props->layers.items[k];
        resident_layer *own = &r->layers.items[k];
        if (!l->scattered)
            continue;
        /* Settled frames load ahead only once they are seen to follow a path, or to stand. */
        double lead = LEAD * l->cull_distance;
        lead = !s->settle || (moved > 0 && moved < lead) ? lead : 0;
        own->loads_ahead = lead > 0 || moved == 0 || s->cull == TRL_CULL_NONE;
        own->needed = in_range(l, ground, s);
        if (!search_layer(r, l, own, own->needed, in_range(l, ground, preload), lead))
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

/* A frame that need not settle needs all in range, since its camera may turn at any time. */
static trl_status judge_needs(residency *r, const sight *s, trl_error *error) {
    bool takes_filled = r->takes_filled && !sight_is_narrow(s);
    r->judged.count = 0;
    for (resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count; own++) {
        own->is_judged = s->settle && s->cull != TRL_CULL_NONE;
        for (size_t k = 0; k < own->around.count && own->is_judged; k++) {
            resident_cell *cell = own->around.items[k];
            bool is_in_range = cell_is_in_range(own, cell);
            bool is_taken = takes_filled && !cell->stale && !cell->filling;
            cell->is_needed = is_in_range && is_taken;
            if (is_in_range && !is_taken && !ARRAY_PUSH(r->props->pools.host, &r->judged, cell))
                return FAIL_MEMORY(error);
        }
    }
    TRY(r->judge.judge(r->judge.user, s, r->judged.items, r->judged.count, error));
    for (size_t k = 0; k < r->judged.count; k++)
        r->judged.items[k]->is_needed = r->judged.items[k]->matters;
    return TRL_OK;
}

/* In layers that do not load ahead, puts the waiting cells that matter to the next camera last. */
static trl_status judge_waiting(residency *r, const sight *preload, trl_error *error) {
    for (resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count; own++) {
        resident_cell **cells = own->waiting.items;
        if (own->loads_ahead)
            continue;
        for (size_t k = 0; k < own->waiting.count; k++)
            cells[k]->matters = false;
        if (preload)
            TRY(r->judge.judge(r->judge.user, preload, cells, own->waiting.count, error));
        for (size_t k = 0, others = 0; k < own->waiting.count; k++) {
            resident_cell *cell = cells[k];
            if (cell->matters)
                continue;
            cells[k] = cells[others];
            cells[others++] = cell;
        }
    }
    return TRL_OK;
}

static trl_status fill_needed(residency *r, trl_error *error) {
    for (size_t k = 0; k < r->layers.count; k++)
        if (!start_needed(r, &r->layers.items[k]))
            return FAIL_MEMORY(error);
    for (size_t k = r->filling.count; k--;)
        if (fill_is_needed(r, r->filling.items[k]))
            jobs_wait(r->props->pools.jobs, &r->filling.items[k]->work);
    return TRL_OK;
}

trl_status residency_update(residency *r, const terrain *ground, const sight *s,
                            const sight *preload, trl_error *error) {
    const prop_set *props = r->props;
    const trl_host *host = props->pools.host;
    size_t most = (size_t)FILLS_PER_THREAD * jobs_threads(props->pools.jobs);
    if (!ARRAY_RESERVE(host, &r->filling, most) ||
        !ARRAY_RESERVE(host, &r->layers, props->layers.count))
        return FAIL_MEMORY(error);
    while (r->layers.count < props->layers.count)
        r->layers.items[r->layers.count++] = (resident_layer){.changed = true};
    r->updates++;
    note_changes(r);
    for (;;) {
        TRY(search_layers(r, ground, s, preload, error));
        TRY(judge_needs(r, s, error));
        take_stock(r);
        if (!s->settle || !r->missing)
            break;
        TRY(fill_needed(r, error));
    }
    if (s->settle) {
        TRY(judge_waiting(r, preload, error));
        take_stock(r);
    }
    start_waiting(r, most);
    r->last_eye = s->eye;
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
        free_spares(host, own);
        map_free(host, &own->cells);
        ARRAY_FREE(host, &own->around);
        ARRAY_FREE(host, &own->waiting);
    }
    ARRAY_FREE(host, &r->layers);
    ARRAY_FREE(host, &r->judged);
    ARRAY_FREE(host, &r->filling);
}
