/* Turning a camera into a plan. */
#include "world/world.h"

#define DEFAULT_SLOTS 16384
#define DEFAULT_CHUNKS_PER_UPDATE 512
#define FEWEST_SLOTS 64

trl_status trl_view_create(trl_world *world, const trl_view_desc *desc, trl_view **view,
                           trl_error *error) {
    trl_view_desc d;
    TRY(DESC_READ(trl_view_desc, &d, desc, error));
    uint32_t slots = d.chunk_slots ? d.chunk_slots : DEFAULT_SLOTS,
             budget = d.chunks_per_update ? d.chunks_per_update : DEFAULT_CHUNKS_PER_UPDATE;
    if (slots < FEWEST_SLOTS || slots > TRL_MAX_CHUNK_SLOTS || budget > TRL_MAX_CHUNKS_PER_UPDATE)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "chunk_slots must be from %d to %d, and chunks_per_update at most %d",
                    FEWEST_SLOTS, TRL_MAX_CHUNK_SLOTS, TRL_MAX_CHUNKS_PER_UPDATE);
    trl_view *made = NEW(&world->host, trl_view, 1);
    if (!made)
        return FAIL_MEMORY(error);
    made->world = world;
    made->cells = (residency){.props = &world->props, .changes_seen = world->ground.edits.revision};
    trl_status status = terrain_init(&made->terrain, &world->ground, &world->faces, world->jobs,
                                     slots, budget, error);
    if (status == TRL_OK)
        *view = made;
    else
        trl_view_destroy(made);
    return status;
}

void trl_view_destroy(trl_view *view) {
    if (!view)
        return;
    const trl_host *host = &view->world->host;
    terrain_free(&view->terrain);
    residency_free(&view->cells);
    ARRAY_FREE(host, &view->batches);
    ARRAY_FREE(host, &view->chunks);
    ARRAY_FREE(host, &view->clusters);
    host_free(host, view);
}

static bool add_batch(trl_view *view, const batch *b, const layer *l) {
    view->plan.instances_resident += b->instances.count;
    return !b->instances.count ||
           ARRAY_PUSH(&view->world->host, &view->batches, (plan_batch){b, l});
}

static bool gather_batches(trl_view *view) {
    const prop_set *props = &view->world->props;
    bool made = true;
    view->batches.count = 0;
    for (size_t number = 0; number < props->layers.count; number++) {
        const layer *l = props->layers.items[number];
        const resident_layer *own = &view->cells.layers.items[number];
        for (size_t k = 0; k < l->list.cells.count; k++)
            made &= add_batch(view, &l->list.cells.items[k]->batch, l);
        for (size_t k = 0; k < own->around.count; k++)
            for (size_t variant = 0; variant < l->model_count; variant++)
                made &= add_batch(view, &own->around.items[k]->batches[variant], l);
    }
    return made;
}

static bool list_chunks(trl_view *view) {
    const terrain *t = &view->terrain;
    if (!ARRAY_RESERVE(t->host, &view->chunks, t->leaves.count))
        return false;
    view->chunks.count = 0;
    for (const terrain_leaf *leaf = t->leaves.items; leaf < t->leaves.items + t->leaves.count;
         leaf++) {
        if (!leaf_is_drawn(leaf, view->sight.cull))
            continue;
        const terrain_node *node = leaf->node;
        trl_plan_chunk *to = &view->chunks.items[view->chunks.count++];
        *to = (trl_plan_chunk){
            .chunk = trl_chunk_gpu_from_chunk(&t->faces->frames[node->chunk.face], &node->chunk,
                                              node->slot, CHUNK_RES),
            .morph = leaf->morph,
            .parent_slot = leaf->parent->slot,
            .skirt_depth = MAX(leaf->skirts[0], MAX(leaf->skirts[1], leaf->skirts[2]))};
        vector_store(node->measures.anchor, to->anchor);
        view->plan.deepest_level = MAX(view->plan.deepest_level, node->chunk.level);
    }
    view->plan.chunks = view->chunks.items, view->plan.chunk_count = view->chunks.count;
    return true;
}

static bool list_clusters(trl_view *view) {
    const sight *s = &view->sight;
    view->clusters.count = 0;
    for (const plan_batch *p = view->batches.items; p < view->batches.items + view->batches.count;
         p++) {
        const batch *b = p->batch;
        cylinder bounds = batch_sphere(b, s);
        bool casts;
        if (p->layer->cull_distance > 0 &&
            length(bounds.centre) - bounds.radius > p->layer->cull_distance)
            continue;
        if (s->cull != TRL_CULL_NONE && sight_outside(s, &bounds, &casts) > 0)
            continue;
        for (size_t part = 0; part < b->model->part_count; part++) {
            trl_plan_cluster listed = {.cluster = batch_cluster(p, part),
                                       .layer = p->layer->number,
                                       .lod_scale = batch_lod_scale(b, s),
                                       .key = b->key,
                                       .revision = b->revision,
                                       .id_base = b->id_base,
                                       .ids = b->ids.items};
            if (!ARRAY_PUSH(&view->world->host, &view->clusters, listed))
                return false;
        }
    }
    view->plan.clusters = view->clusters.items, view->plan.cluster_count = view->clusters.count;
    return true;
}

static trl_status aim(const trl_world *world, const trl_frame *frame, const trl_camera *camera,
                      sight *s, trl_error *error) {
    TRY(sight_init(s, &world->ground.body, frame, camera, error));
    s->shadows = world->environment.shadows;
    if (world->environment.ocean)
        s->sea_level = world->environment.sea_level;
    return TRL_OK;
}

/* Past its capacity the cache goes on without telling anyone, only to count what the frame needs.
 */
static trl_status count_and_fail(trl_view *view, trl_error *error) {
    terrain *t = &view->terrain;
    view->slots_wanted = 4 * t->capacity;
    while (t->missing && t->next_slot < TRL_MAX_CHUNK_SLOTS / 4) {
        t->undelivered = false;
        terrain_begin(t);
        terrain_walk(t, &view->sight, true);
        TRY(terrain_load(t, true, error));
    }
    view->plan = (trl_plan){.chunks_needed = 4 * (size_t)t->quads_used};
    return FAIL(error, TRL_ERROR_BUDGET,
                "the frame needs %s%zu chunk slots at this pixel error, but the view has %u",
                t->missing ? "over " : "", view->plan.chunks_needed, 4 * t->capacity);
}

trl_status trl_view_update(trl_view *view, const trl_frame *frame, const trl_plan **plan,
                           trl_error *error) {
    terrain *t = &view->terrain;
    trl_frame f;
    sight ahead;
    *plan = &view->plan;
    view->plan = (trl_plan){0};
    TRY(DESC_READ(trl_frame, &f, frame, error));
    TRY(aim(view->world, &f, &f.camera, &view->sight, error));
    if (f.preload)
        TRY(aim(view->world, &f, f.preload, &ahead, error));
    if (view->slots_wanted || t->broken)
        TRY(terrain_reset(t, view->slots_wanted ? view->slots_wanted : 4 * t->capacity, error));
    view->slots_wanted = 0;

    terrain_begin(t);
    terrain_walk(t, &view->sight, true);
    bool ground_settled = !t->missing, preloading = f.preload && !f.settle && t->coarsening == 1;
    view->plan.chunks_needed = 4 * (size_t)t->quads_used;
    view->plan.coarsening = f.settle ? 1 : t->coarsening;
    if (preloading)
        terrain_walk(t, &ahead, false);
    TRY(terrain_load(t, f.settle, error));
    if (terrain_overflowed(t))
        return count_and_fail(view, error);
    TRY(residency_update(&view->cells, t, &view->sight, preloading ? &ahead : NULL,
                         f.settle && ground_settled, error));
    view->plan.settled = ground_settled && !view->cells.missing && view->plan.coarsening == 1;
    view->plan.preloaded = preloading && !t->missing && !view->cells.missing;

    terrain_cut(t);
    if (t->out_of_memory || !gather_batches(view))
        return FAIL_MEMORY(error);
    if (!view->inside_renderer && !(list_chunks(view) && list_clusters(view)))
        return FAIL_MEMORY(error);
    view->plan.new_chunks = t->new_chunks.items, view->plan.new_chunk_count = t->new_chunks.count;
    t->undelivered = false;
    return TRL_OK;
}
