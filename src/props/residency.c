#include "props/residency.h"

#include "props/scatter_faces.h"

#include <stdlib.h>

#define FILLS_PER_THREAD 8
/* Sharing the judging pays where the ground under cells is yet to be bounded, or for many cameras.
 */
#define CELLS_PER_JOB 64

static int by_number(const void *l, const void *own) {
    return COMPARE(((const layer *)l)->number, ((const resident_layer *)own)->layer->number);
}

resident_layer *residency_layer(const residency *r, const layer *l) {
    if (!r->layers.count)
        return NULL;
    return bsearch(l, r->layers.items, r->layers.count, sizeof(resident_layer), by_number);
}

static void run_fill(job *work) {
    resident_cell *cell = CONTAINER_OF(work, resident_cell, work);
    sampler s;
    sampler_open(&s, cell->props->ground);
    s.reader.is_impatient = cell->is_impatient;
    scatter_fill(cell->props, cell->layer, &cell->chunk, &s,
                 cell->batches + cell->layer->model_count);
    cell->error.status = sampler_close(&s, &cell->error);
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
        cell->stale |= cell->error.status != TRL_OK;
        if (cell->error.status != TRL_OK && cell->error.status != STATUS_NOT_READY)
            status = error_copy(error, &cell->error);
        residency_layer(r, cell->layer)->changed |= cell->stale;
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
        const scatter *s = &r->layers.items[k].layer->scatter;
        for (resident_layer *own = &r->layers.items[k]; own->hidden_seen < s->hidden_in_order.count;
             own->hidden_seen++)
            note_hidden(r->props, s, own, s->hidden_in_order.items[own->hidden_seen]);
    }
}

static void start_fill(residency *r, resident_cell *cell, list *gathered) {
    r->filling.items[r->filling.count++] = cell;
    cell->stale = false;
    cell->filling = true;
    cell->is_impatient = !r->settles;
    resident_layer_lend_arrays(residency_layer(r, cell->layer), cell);
    jobs_gather(gathered, &cell->work, run_fill);
}

static bool wants_more(const resident_layer *own) {
    return own->waiting.count && own->loads_ahead;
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

static bool is_needed(const resident_layer *own, const resident_cell *cell) {
    return cameras_that_need(own, cell);
}

static bool matters_soon(const resident_layer *own, const resident_cell *cell) {
    return !own->loads_ahead && cell->matters_soon;
}

/* False when out of memory. */
static bool start_chosen(residency *r, resident_layer *own,
                         bool (*is_chosen)(const resident_layer *, const resident_cell *)) {
    if (!ARRAY_RESERVE(r->props->pools.host, &r->filling, r->filling.count + own->waiting.count))
        return false;
    size_t kept = 0;
    list gathered;
    list_clear(&gathered);
    for (size_t k = 0; k < own->waiting.count; k++) {
        resident_cell *cell = own->waiting.items[k];
        if (is_chosen(own, cell))
            start_fill(r, cell, &gathered);
        else
            own->waiting.items[kept++] = cell;
    }
    own->waiting.count = kept;
    jobs_submit_all(r->props->pools.jobs, &gathered);
    return true;
}

static bool fill_is_needed(const residency *r, const resident_cell *cell) {
    return cameras_that_need(residency_layer(r, cell->layer), cell);
}

static void take_stock(residency *r) {
    r->busy = r->filling.count, r->missing = false;
    for (size_t k = 0; k < r->filling.count && !r->missing; k++)
        r->missing = fill_is_needed(r, r->filling.items[k]);
    for (const resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count;
         own++) {
        r->busy |= wants_more(own);
        for (size_t k = own->waiting.count; k-- && !r->missing;)
            r->missing = cameras_that_need(own, own->waiting.items[k]);
    }
}

/* Otherwise guesses that outpace the workers would pile up. */
static void recall_unwanted(residency *r, const layer *l) {
    uint64_t search = residency_layer(r, l)->searches;
    size_t kept = 0;
    for (size_t k = 0; k < r->filling.count; k++) {
        resident_cell *cell = r->filling.items[k];
        bool is_unwanted = cell->layer == l && cell->wanted != search;
        if (is_unwanted && jobs_recall(r->props->pools.jobs, &cell->work)) {
            cell->filling = false;
            cell->stale = true;
        } else {
            r->filling.items[kept++] = cell;
        }
    }
    r->filling.count = kept;
}

/* Sets *searched if any layer's cells are listed anew. */
static trl_status search_layers(residency *r, const residency_request *request, bool *searched,
                                trl_error *error) {
    const sight *s = &request->cameras->sight;
    const sight *preload = request->preload ? &request->preload->sight : NULL;
    double moved = distance(s->eye, r->last_eye);
    for (size_t k = 0; k < r->layers.count; k++) {
        resident_layer *own = &r->layers.items[k];
        const layer *l = own->layer;
        layer_search asked = {.props = r->props,
                              .l = l,
                              .cameras = request->count,
                              .preload =
                                  scatter_in_range(l, request->ground, request->cameras, preload),
                              .lead = CELL_LEAD * l->cull_distance,
                              .frame = r->frames,
                              .patience = r->patience};
        /* Settled frames load ahead only once they are seen to follow a path, or to stand. */
        if (s->settle && request->count == 1 && !(moved > 0 && moved < asked.lead))
            asked.lead = 0;
        own->loads_ahead = asked.lead > 0 || moved == 0 || s->cull == TRL_CULL_NONE;
        /* All that lies around many cameras is too much. */
        own->loads_ahead &= request->count == 1;
        if (resident_layer_serves(own, &asked))
            continue;
        *searched = true;
        r->revision++;
        if (!resident_layer_search(own, &asked))
            return FAIL_MEMORY(error);
        recall_unwanted(r, l);
    }
    return TRL_OK;
}

static camera_set cameras_in_range(const resident_layer *own, const resident_cell *cell,
                                   camera_set among) {
    camera_set found = 0;
    for (; among; among &= among - 1)
        if (cell_is_in_range(own, cell, first_camera(among)))
            found |= only_camera(first_camera(among));
    return found;
}

typedef struct judging {
    const residency *r;
    cell_question question;
    resident_cell *const *cells;
    bool is_preload;
} judging;

static trl_status judge_some(void *user, size_t first, size_t count, trl_error *error) {
    const judging *j = user;
    resident_cell *const *cells = j->cells + first;
    for (size_t k = 0; k < count; k++) {
        const resident_layer *own = residency_layer(j->r, cells[k]->layer);
        cells[k]->matters =
            j->is_preload ? only_camera(0) : cameras_in_range(own, cells[k], cells[k]->near);
    }
    return j->r->judge.judge(j->r->judge.user, &j->question, cells, count, error);
}

static size_t cells_per_job(resident_cell *const *cells, size_t count, size_t cameras) {
    size_t new_count = 0;
    for (size_t k = 0; k < count; k++)
        new_count += !cells[k]->has_ground;
    return cameras > 1 || new_count > CELLS_PER_JOB ? CELLS_PER_JOB : count;
}

static bool is_filled(const resident_cell *cell) {
    return !cell->stale && !cell->filling;
}

/* Sets `matters` in each of r->judged. */
static trl_status judge_listed(residency *r, const selection *cameras, size_t count,
                               bool is_preload, trl_error *error) {
    judging j = {r, {cameras, .looks_ahead = count > 1}, r->judged.items, is_preload};
    size_t grain = cells_per_job(j.cells, r->judged.count, count);
    return jobs_for(r->props->pools.jobs, r->judged.count, grain, judge_some, &j, error);
}

/* A frame that need not settle needs all in range, since its camera may turn at any time. One of
 * many is judged even for filled cells, which keeps its lists short. */
static trl_status judge_needs(residency *r, const residency_request *request, trl_error *error) {
    const sight *s = &request->cameras->sight;
    bool takes_filled = r->takes_filled && request->count == 1 && !sight_is_narrow(s);
    r->judged.count = 0;
    for (resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count; own++) {
        own->is_judged = s->settle && (s->cull != TRL_CULL_NONE || request->count > 1);
        for (size_t k = 0; k < own->around.count && own->is_judged; k++) {
            resident_cell *cell = own->around.items[k];
            if (takes_filled && is_filled(cell))
                cell->needed_by = cell_is_in_range(own, cell, 0);
            else if (!ARRAY_PUSH(r->props->pools.host, &r->judged, cell))
                return FAIL_MEMORY(error);
        }
    }
    TRY(judge_listed(r, request->cameras, request->count, false, error));
    for (size_t k = 0; k < r->judged.count; k++)
        r->judged.items[k]->needed_by = r->judged.items[k]->matters;
    return TRL_OK;
}

/* Finds the waiting cells that the next camera needs, in layers that do not load all ahead. */
static trl_status judge_for_preload(residency *r, const selection *preload, trl_error *error) {
    r->judged.count = 0;
    for (resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count; own++)
        for (size_t k = 0; k < own->waiting.count && !own->loads_ahead; k++)
            if (!ARRAY_PUSH(r->props->pools.host, &r->judged, own->waiting.items[k]))
                return FAIL_MEMORY(error);
    TRY(judge_listed(r, preload, 1, true, error));
    for (size_t k = 0; k < r->judged.count; k++)
        r->judged.items[k]->matters_soon = r->judged.items[k]->matters;
    return TRL_OK;
}

/* Starts the cells that the frame needs, and behind them those of the frames to come. The workers
 * then have no gap between the two. */
static trl_status start_settling(residency *r, const selection *preload, trl_error *error) {
    for (size_t k = 0; k < r->layers.count; k++)
        if (!start_chosen(r, &r->layers.items[k], is_needed))
            return FAIL_MEMORY(error);
    if (preload)
        TRY(judge_for_preload(r, preload, error));
    for (size_t k = 0; k < r->layers.count; k++)
        if (!start_chosen(r, &r->layers.items[k], matters_soon))
            return FAIL_MEMORY(error);
    return TRL_OK;
}

static void wait_for_needed(const residency *r) {
    for (size_t k = r->filling.count; k--;)
        if (fill_is_needed(r, r->filling.items[k]))
            jobs_finish(r->props->pools.jobs, &r->filling.items[k]->work);
}

static bool is_filling(const residency *r, const layer *l) {
    for (size_t k = 0; k < r->filling.count; k++)
        if (r->filling.items[k]->layer == l)
            return true;
    return false;
}

static void drop_removed_layers(residency *r) {
    size_t kept = 0;
    for (size_t k = 0; k < r->layers.count; k++) {
        resident_layer *own = &r->layers.items[k];
        if (own->layer->removed && !is_filling(r, own->layer))
            resident_layer_free(own, r->props->pools.host);
        else if (kept++ != k)
            r->layers.items[kept - 1] = *own;
    }
    r->layers.count = kept;
}

trl_status residency_begin(residency *r, trl_error *error) {
    const prop_set *props = r->props;
    drop_removed_layers(r);
    for (size_t k = layer_place_from(props, r->next_layer); k < props->layers.count; k++) {
        layer *l = props->layers.items[k];
        if (l->scattered && !ARRAY_PUSH(props->pools.host, &r->layers,
                                        (resident_layer){.layer = layer_hold(l), .changed = true}))
            return FAIL_MEMORY(error);
        r->next_layer = l->number + 1;
    }
    return TRL_OK;
}

void residency_aim(residency *r, const terrain *ground, const selection *chosen, size_t camera) {
    for (resident_layer *own = r->layers.items; own < r->layers.items + r->layers.count; own++)
        own->needed[camera] = scatter_in_range(own->layer, ground, chosen, &chosen->sight);
}

trl_status residency_update(residency *r, const residency_request *request, trl_error *error) {
    const sight *s = &request->cameras->sight;
    size_t most = (size_t)FILLS_PER_THREAD * jobs_threads(r->props->pools.jobs);
    if (!ARRAY_RESERVE(r->props->pools.host, &r->filling, most))
        return FAIL_MEMORY(error);
    r->frames += request->count;
    r->settles = s->settle;
    note_changes(r);
    for (bool is_new = true;; is_new = false) {
        TRY(collect(r, error));
        TRY(search_layers(r, request, &is_new, error));
        if (is_new)
            TRY(judge_needs(r, request, error));
        if (is_new && s->settle)
            TRY(start_settling(r, request->preload, error));
        take_stock(r);
        if (!s->settle || !r->missing)
            break;
        wait_for_needed(r);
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
    for (size_t k = 0; k < r->layers.count; k++)
        resident_layer_free(&r->layers.items[k], host);
    ARRAY_FREE(host, &r->layers);
    ARRAY_FREE(host, &r->judged);
    ARRAY_FREE(host, &r->filling);
}
