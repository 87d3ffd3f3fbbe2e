/* Loading chunks on workers, giving them slots worst first, and evicting the least recently used.
 */
#include "terrain/tree.h"

#include <string.h>

/* A load that no walk has wanted for this many updates is dropped. */
#define PATIENCE 8
/* Enough for four chunks of invented ground, so that a load that is reused need not grow. */
#define FEWEST_WORDS 1024

typedef struct terrain_load {
    job work;
    terrain *t;
    terrain_quad *quad;
    face_set faces; /* a copy, since the view's may move while it runs */
    uint8_t wanted; /* a bit for each node */
    bool is_impatient;
    trl_chunk_gpu chunks[4];
    chunk_measures measures[4];
    size_t starts[5];
    word_array words;
    trl_error error;
} load;

static survey_scratch *borrow_scratch(terrain *t) {
    mutex_lock(&t->scratch_lock);
    survey_scratch *scratch = t->scratch.count ? t->scratch.items[--t->scratch.count] : NULL;
    mutex_unlock(&t->scratch_lock);
    return scratch ? scratch : NEW_RAW(t->host, survey_scratch, 1);
}

static void return_scratch(terrain *t, survey_scratch *scratch) {
    mutex_lock(&t->scratch_lock);
    if (scratch && !ARRAY_PUSH(t->host, &t->scratch, scratch))
        host_free(t->host, scratch);
    mutex_unlock(&t->scratch_lock);
}

static void run_load(job *work) {
    load *l = CONTAINER_OF(work, load, work);
    sampler s;
    sampler_open(&s, l->t->ground);
    s.reader.is_impatient = l->is_impatient;
    survey_scratch *scratch = borrow_scratch(l->t);
    if (!scratch || !ARRAY_RESERVE(l->t->host, &l->words, FEWEST_WORDS))
        (void)FAIL_MEMORY(&s.reader.error);
    l->words.count = 0;
    for (int k = 0; k < 4; k++) {
        if (l->wanted >> k & 1 && !reader_failed(&s.reader))
            survey_chunk(&s, &l->faces, &l->chunks[k], scratch, &l->measures[k], &l->words);
        l->starts[k + 1] = l->words.count;
    }
    return_scratch(l->t, scratch);
    l->error.status = sampler_close(&s, &l->error);
}

static void free_load(const terrain *t, load *l) {
    ARRAY_FREE(t->host, &l->words);
    host_free(t->host, l);
}

static uint8_t bit_in_quad_above(const terrain_quad *quad) {
    return (uint8_t)(1 << (quad->parent - quad->above->nodes));
}

/* Takes a quad that has no children and no load out of the tree. */
static void remove_quad(terrain *t, terrain_quad *quad) {
    if (quad->resident)
        t->free_slots.items[t->free_slots.count++] = quad->nodes[0].slot;
    quad->parent->children = NULL;
    quad->above->resident_children &= (uint8_t)~bit_in_quad_above(quad);
    list_move_last(&t->spare_quads, &quad->recent);
}

/* The load must not be running. */
static void drop_load(terrain *t, load *l) {
    terrain_quad *quad = l->quad;
    quad->load = NULL;
    quad->stale |= l->wanted;
    if (!quad->resident && quad->parent)
        remove_quad(t, quad);
    t->spare_loads.items[t->spare_loads.count++] = l;
}

static bool start_load(terrain *t, terrain_quad *quad) {
    /* Any load can then move between the three lists without failing. */
    size_t all = t->loading.count + t->delivered.count + t->spare_loads.count + 1;
    if (!ARRAY_RESERVE(t->host, &t->loading, all) || !ARRAY_RESERVE(t->host, &t->delivered, all) ||
        !ARRAY_RESERVE(t->host, &t->spare_loads, all))
        return false;
    load *l =
        t->spare_loads.count ? t->spare_loads.items[--t->spare_loads.count] : NEW(t->host, load, 1);
    if (!l)
        return false;
    l->t = t, l->quad = quad, l->wanted = quad->stale;
    l->faces = *t->faces;
    l->is_impatient = t->is_impatient;
    quad->stale = 0, quad->load = l;
    for (int k = 0; k < quad->count; k++)
        l->chunks[k] = trl_chunk_gpu_from_chunk(&t->faces->frames[quad->nodes[k].chunk.face],
                                                &quad->nodes[k].chunk, 0, CHUNK_RES);
    t->loading.items[t->loading.count++] = l;
    jobs_gather(&t->starting, &l->work, run_load);
    return true;
}

static terrain_quad *quad_of_node(terrain_node *node) {
    uint32_t lane = (uint32_t)(node->chunk.level ? node->chunk.path : node->chunk.face) % 4;
    return CONTAINER_OF(node - lane, terrain_quad, nodes);
}

static bool start_request(terrain *t, const terrain_request *r) {
    if (r->quad || r->parent->children)
        return !r->quad || r->quad->load || start_load(t, r->quad);
    terrain_quad *quad = list_empty(&t->spare_quads)
                             ? NEW(t->host, terrain_quad, 1)
                             : CONTAINER_OF(t->spare_quads.next, terrain_quad, recent);
    if (!quad)
        return false;
    list_remove(&quad->recent);
    *quad = (terrain_quad){.parent = r->parent,
                           .above = quad_of_node(r->parent),
                           .used = t->update,
                           .priority = r->priority,
                           .count = 4,
                           .stale = 15};
    for (uint32_t k = 0; k < 4; k++)
        quad->nodes[k].chunk = trl_chunk_child(&r->parent->chunk, k);
    r->parent->children = quad;
    t->quads_of_round++;
    list_move_last(&t->recent, &quad->recent);
    if (start_load(t, quad))
        return true;
    remove_quad(t, quad);
    return false;
}

static bool evict(terrain *t) {
    for (list *link = t->recent.next; link != &t->recent; link = link->next) {
        terrain_quad *quad = CONTAINER_OF(link, terrain_quad, recent);
        if (quad->used == t->update)
            return false;
        const terrain_node *n = quad->nodes;
        /* A plan lists each slot only once. */
        if (quad->load || quad->plan == t->plan || n[0].children || n[1].children ||
            n[2].children || n[3].children)
            continue;
        remove_quad(t, quad);
        return true;
    }
    return false;
}

static bool take_slots(terrain *t, terrain_quad *quad, bool past_capacity) {
    bool room = t->next_slot < 4 * t->capacity;
    if (!t->free_slots.count && !room && !evict(t) && !past_capacity)
        return false;
    if (!t->free_slots.count) {
        if (!ARRAY_RESERVE(t->host, &t->free_slots, MAX(t->capacity, t->next_slot / 4 + 1))) {
            t->out_of_memory = true;
            return false;
        }
        t->free_slots.items[t->free_slots.count++] = t->next_slot;
        t->next_slot += 4;
    }
    uint32_t first = t->free_slots.items[--t->free_slots.count];
    for (uint32_t k = 0; k < 4; k++)
        quad->nodes[k].slot = first + k;
    quad->resident = true;
    if (quad->parent)
        quad->above->resident_children |= bit_in_quad_above(quad);
    quad->admitted = t->update;
    return true;
}

/* A load's words are kept until the next update, for the plan that lists them. */
static void admit(terrain *t, load *l) {
    for (int k = 0; k < 4; k++) {
        if (!(l->wanted >> k & 1))
            continue;
        l->quad->nodes[k].measures = l->measures[k];
        l->chunks[k].slot = l->quad->nodes[k].slot;
        t->new_chunks.items[t->new_chunks.count++] = l->chunks[k];
        t->uploads.items[t->uploads.count++] =
            (terrain_upload){l->words.items + l->starts[k], l->starts[k + 1] - l->starts[k]};
    }
    terrain_quad *quad = l->quad;
    quad->measures.origin = quad->nodes[0].measures.centre;
    quad->holes = 0;
    quad->samples = 0;
    for (int k = 0; k < 4; k++) {
        const chunk_measures *m = &quad->nodes[k < quad->count ? k : 0].measures;
        siblings_set(&quad->measures, k, m);
        quad->holes |= (uint8_t)(m->holes << k);
        quad->samples |= (uint32_t)m->samples << 8 * k;
    }
    quad->splittable =
        (uint8_t)(quad->nodes[0].chunk.level < TRL_MAX_LEVEL ? (1 << quad->count) - 1 : 0);
    quad->load = NULL, quad->plan = t->plan;
    t->delivered.items[t->delivered.count++] = l;
}

/* Those that stay in the list hardly change places, and new ones come in order. */
static void sort_loads(terrain *t) {
    load **items = t->loading.items;
    for (size_t k = 1, to; k < t->loading.count; k++) {
        load *l = items[k];
        for (to = k; to && items[to - 1]->quad->priority < l->quad->priority; to--)
            items[to] = items[to - 1];
        items[to] = l;
    }
}

/* With no patience, it waits for those that are running. */
static void drop_unwanted(terrain *t, uint64_t patience) {
    size_t kept = 0;
    for (size_t k = 0; k < t->loading.count; k++) {
        load *l = t->loading.items[k];
        bool unwanted = !l->quad->resident && l->quad->used + patience < t->update;
        if (unwanted && !patience)
            jobs_cancel(t->jobs, &l->work);
        if (unwanted && (jobs_recall(t->jobs, &l->work) || job_done(&l->work)))
            drop_load(t, l);
        else
            t->loading.items[kept++] = l;
    }
    t->loading.count = kept;
}

static bool is_wanted(const terrain *t, const load *l) {
    return l->quad->resident || l->quad->used == t->update;
}

static trl_status admit_finished(terrain *t, bool settle, trl_error *error) {
    trl_status status = TRL_OK;
    size_t kept = 0;
    bool past_capacity = settle && !t->bounded;
    t->full = false;
    for (size_t k = 0; k < t->loading.count; k++) {
        load *l = t->loading.items[k];
        bool ready = t->delivered.count < t->budget && job_done(&l->work) &&
                     (!settle || is_wanted(t, l)),
             renewed = l->quad->resident;
        if (ready && l->error.status != TRL_OK) {
            if (l->error.status != STATUS_NOT_READY)
                status = error_copy(error, &l->error);
            drop_load(t, l);
        } else if (ready && (renewed || (!t->full && take_slots(t, l->quad, past_capacity)))) {
            t->renewed |= renewed;
            admit(t, l);
        } else {
            t->full |= ready;
            t->loading.items[kept++] = l;
        }
    }
    t->loading.count = kept;
    return status == TRL_OK && t->out_of_memory ? FAIL_MEMORY(error) : status;
}

/* Quicksort that goes only as far as the `count` worst, so that a cold cache costs no full sort. */
static void sort_worst(terrain_request *r, size_t size, size_t count) {
    while (count && size > 1) {
        float pivot = r[size / 2].priority;
        size_t above = 0, next = 0, below = size;
        while (next < below) {
            terrain_request item = r[next];
            size_t to = item.priority > pivot ? above++ : item.priority < pivot ? --below : next;
            r[next] = r[to], r[to] = item;
            next += item.priority >= pivot;
        }
        sort_worst(r, above, MIN(count, above));
        r += below, size -= below, count -= MIN(count, below);
    }
}

static size_t room_for_loads(const terrain *t) {
    size_t most = 2 * (size_t)t->budget;
    return most - MIN(most, t->loading.count);
}

static void start_requests(terrain *t) {
    size_t starts = MIN(t->requests.count, room_for_loads(t));
    sort_worst(t->requests.items, t->requests.count, starts);
    for (size_t k = 0; k < starts; k++)
        t->out_of_memory |= !start_request(t, &t->requests.items[k]);
}

trl_status terrain_load(terrain *t, trl_error *error) {
    t->is_impatient = true;
    start_requests(t);
    t->is_impatient = false;
    jobs_submit_all(t->jobs, &t->starting);
    drop_unwanted(t, PATIENCE);
    sort_loads(t);
    return admit_finished(t, false, error);
}

trl_status terrain_load_waiting(terrain *t, trl_error *error) {
    /* Loads for another camera may go on while they, and the ancestors that they keep from being
     * evicted, are in nobody's way. */
    bool roomy = t->requests.count <= room_for_loads(t) &&
                 t->quads_used + t->requests.count + TRL_MAX_LEVEL * t->loading.count < t->capacity;
    drop_unwanted(t, roomy ? PATIENCE : 0);
    start_requests(t);
    jobs_submit_all_first(t->jobs, &t->starting);
    /* Waiting for a batch, not for one, keeps the number of updates and submissions small. This
     * thread works from the back of it, and the workers from the front. */
    size_t end = 0;
    for (size_t batch = t->delivered.count; end < t->loading.count && batch < t->budget; end++)
        batch += is_wanted(t, t->loading.items[end]);
    while (end--)
        if (is_wanted(t, t->loading.items[end]))
            jobs_finish(t->jobs, &t->loading.items[end]->work);
    return admit_finished(t, true, error);
}

static void mark_stale(terrain_quad *quad, disc area) {
    for (int k = 0; k < quad->count; k++) {
        terrain_node *node = &quad->nodes[k];
        if (quad->resident && !discs_touch(node->measures.area, area))
            continue;
        quad->stale |= (uint8_t)(1 << k);
        if (node->children)
            mark_stale(node->children, area);
    }
}

void terrain_begin(terrain *t) {
    t->update++;
    if (!t->undelivered) {
        while (t->delivered.count)
            t->spare_loads.items[t->spare_loads.count++] = t->delivered.items[--t->delivered.count];
        t->new_chunks.count = t->uploads.count = 0;
        t->plan++, t->renewed = false;
    }
    t->carried_over = t->new_chunks.count > 0;
    t->undelivered = true;
    t->requests.count = t->missing = 0;
    t->quads_used = divide_up(t->faces->count, 4);
    t->out_of_memory = false;
    for (disc area; edits_next_change(&t->ground->edits, &t->changes_seen, &area);)
        for (uint32_t k = 0; 4 * k < t->faces->count; k++)
            mark_stale(&t->roots[k], area);
}

static void clear(terrain *t) {
    for (size_t k = 0; k < t->loading.count; k++)
        jobs_recall(t->jobs, &t->loading.items[k]->work);
    for (size_t k = 0; k < t->loading.count; k++) {
        jobs_wait(t->jobs, &t->loading.items[k]->work);
        t->spare_loads.items[t->spare_loads.count++] = t->loading.items[k];
    }
    while (t->delivered.count)
        t->spare_loads.items[t->spare_loads.count++] = t->delivered.items[--t->delivered.count];
    while (!list_empty(&t->recent))
        list_move_last(&t->spare_quads, t->recent.next);
    t->loading.count = t->free_slots.count = t->new_chunks.count = t->uploads.count = t->next_slot =
        0;
}

trl_status terrain_reset(terrain *t, uint32_t slots, trl_error *error) {
    clear(t);
    t->capacity = slots / 4;
    t->coarsening = 1;
    t->quads_of_round = 0;
    t->changes_seen = t->ground->edits.revision;
    t->undelivered = true;
    t->broken = true;
    for (uint32_t face = 0; face < t->faces->count; face += 4) {
        terrain_quad *quad = &t->roots[face / 4];
        *quad = (terrain_quad){.count = (uint8_t)MIN(4, t->faces->count - face)};
        quad->stale = (uint8_t)((1 << quad->count) - 1);
        for (uint32_t k = 0; k < quad->count; k++)
            quad->nodes[k].chunk = trl_chunk_root(face + k);
        if (!take_slots(t, quad, true) || !start_load(t, quad))
            return FAIL_MEMORY(error);
        jobs_submit_all(t->jobs, &t->starting);
    }
    for (size_t k = t->loading.count; k--;)
        jobs_finish(t->jobs, &t->loading.items[k]->work);
    TRY(admit_finished(t, true, error));
    t->broken = false;
    return TRL_OK;
}

static bool same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static void find_neighbours(terrain *t) {
    memset(t->across, 255, sizeof t->across);
    for (uint32_t own = 0; own < 3 * t->faces->count; own++)
        for (uint32_t other = 0; other < 3 * t->faces->count; other++) {
            const trl_face_frame *f = &t->faces->frames[own / 3], *g = &t->faces->frames[other / 3];
            const float *ours[4] = {f->a, f->b, f->c, f->a}, *theirs[4] = {g->a, g->b, g->c, g->a};
            if (!same_point(ours[own % 3], theirs[other % 3 + 1]) ||
                !same_point(ours[own % 3 + 1], theirs[other % 3]))
                continue;
            t->across[own / 3][own % 3][0] = (uint8_t)(other / 3);
            t->across[own / 3][own % 3][1] = (uint8_t)(other % 3);
        }
}

trl_status terrain_init(terrain *t, surface *ground, const face_set *faces, job_pool *jobs,
                        uint32_t slots, uint32_t chunks_per_update, trl_error *error) {
    t->host = ground->host, t->ground = ground, t->faces = faces, t->jobs = jobs;
    t->budget = MAX(chunks_per_update, TRL_GLOBE_FACES) / 4;
    list_clear(&t->recent);
    list_clear(&t->spare_quads);
    list_clear(&t->starting);
    find_neighbours(t);
    size_t most = 4 * (size_t)t->budget;
    if (!ARRAY_RESERVE(t->host, &t->new_chunks, most) || !ARRAY_RESERVE(t->host, &t->uploads, most))
        return FAIL_MEMORY(error);
    return terrain_reset(t, slots, error);
}

void terrain_free(terrain *t) {
    clear(t);
    for (list *link = t->spare_quads.next, *next; link != &t->spare_quads; link = next) {
        next = link->next;
        host_free(t->host, CONTAINER_OF(link, terrain_quad, recent));
    }
    for (size_t k = 0; k < t->spare_loads.count; k++)
        free_load(t, t->spare_loads.items[k]);
    for (size_t k = 0; k < t->scratch.count; k++)
        host_free(t->host, t->scratch.items[k]);
    const void *arrays[] = {t->free_slots.items,  t->loading.items, t->delivered.items,
                            t->spare_loads.items, t->scratch.items, t->requests.items,
                            t->new_chunks.items,  t->uploads.items};
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        host_free(t->host, arrays[k]);
    mutex_destroy(&t->scratch_lock);
}
