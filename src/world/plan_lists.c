/* The lists of what a view has selected: its batches, and the public chunks and clusters. */
#include "world/world.h"

/* Lists are walked in order, but what they point to is all over memory. */
#define FETCH_AHEAD 6

static bool add_batch(trl_view *view, const batch *b, const layer *l, camera_set cameras,
                      size_t was_at) {
    view->instances_resident += b->instances.count;
    if (!b->instances.count)
        return true;
    plan_batch added = {.batch = b,
                        .layer = l,
                        .centre = add(b->origin, box_centre(&b->bounds)),
                        .radius = box_radius(&b->bounds),
                        .key = b->key,
                        .revision = b->revision,
                        .cameras = cameras,
                        .was_at = (uint32_t)was_at};
    return ARRAY_PUSH(&view->world->host, &view->batches, added);
}

static bool add_cell(trl_view *view, resident_cell *cell, camera_set cameras) {
    size_t first = view->batches.count;
    bool made = true;
    for (size_t variant = 0; variant < cell->layer->model_count; variant++)
        made &= add_batch(view, &cell->batches[variant], cell->layer, cameras,
                          cell->gathered_at + view->batches.count - first);
    cell->gathered_at = (uint32_t)first;
    return made;
}

static void fetch_cells_ahead(const resident_layer *own, size_t place, const layer *l) {
    if (place + 2 * (size_t)FETCH_AHEAD >= own->around.count)
        return;
    __builtin_prefetch(own->around.items[place + 2 * (size_t)FETCH_AHEAD]);
    const resident_cell *cell = own->around.items[place + FETCH_AHEAD];
    size_t bytes = own->is_judged && !cell->needed_by ? 0 : l->model_count * sizeof(batch);
    for (size_t at = 0; at < bytes; at += 64)
        __builtin_prefetch((const char *)cell->batches + at);
}

static bool add_buildings(trl_view *view) {
    bool made = true;
    for (size_t k = 0; k < view->buildings.cells.count * SHOWN_DETAILS; k++) {
        const shown_cell *cell = &view->buildings.cells.items[k / SHOWN_DETAILS];
        shown_faces *faces = cell->faces[k % SHOWN_DETAILS];
        camera_set cameras = cell->cameras[k % SHOWN_DETAILS];
        if (!faces || !cameras)
            continue;
        size_t first = view->batches.count;
        for (size_t model = 0; model < BUILDING_MODELS; model++)
            made &= add_batch(view, &faces->batches[model], &view->world->props.buildings->layer,
                              cameras, faces->gathered_at + view->batches.count - first);
        faces->gathered_at = (uint32_t)first;
    }
    return made;
}

bool view_gather_batches(trl_view *view) {
    const prop_set *props = &view->world->props;
    uint64_t revision = 1 + props->revision + props->listed_revision + view->cells.revision +
                        view->buildings.revision;
    bool made = true, settle = view->cameras.items->sight.settle && props->scatter_count;
    if (revision == view->gathered && !settle)
        return true;
    view->batches.count = view->instances_resident = 0;
    for (size_t place = 0; place < props->layers.count; place++) {
        const layer *l = props->layers.items[place];
        for (size_t k = 0; k < l->list.cells.count; k++)
            made &= add_batch(view, &l->list.cells.items[k]->batch, l, ALL_CAMERAS,
                              view->batches.count);
        const resident_layer *own = residency_layer(&view->cells, l);
        for (size_t k = 0; own && k < own->around.count; k++) {
            resident_cell *cell = own->around.items[k];
            fetch_cells_ahead(own, k, l);
            camera_set cameras = settle ? cameras_that_need(own, cell) : ALL_CAMERAS;
            if (cameras)
                made &= add_cell(view, cell, cameras);
        }
    }
    made &= add_buildings(view);
    view->gathered = made && !settle ? revision : 0;
    return made;
}

static bool list_chunks(trl_view *view) {
    const terrain *t = &view->terrain;
    const selection *chosen = view->cameras.items;
    if (!ARRAY_RESERVE(t->host, &view->chunks, chosen->leaves.count))
        return false;
    uint32_t deepest = 0;
    for (size_t k = 0; k < chosen->leaves.count; k++) {
        const terrain_leaf *leaf = &chosen->leaves.items[k];
        const terrain_node *node = leaf->node;
        if (k + FETCH_AHEAD < chosen->leaves.count)
            __builtin_prefetch(&leaf[FETCH_AHEAD].node->chunk.level);
        trl_plan_chunk *to = &view->chunks.items[k];
        chunk_describe(&to->chunk, &t->faces->frames[node->chunk.face], &node->chunk, node->slot,
                       CHUNK_RES);
        vector_store(node->measures.anchor, to->anchor);
        to->morph = leaf->morph, to->parent_slot = leaf->parent->slot;
        to->skirt_depth = MAX(leaf->skirts[0], MAX(leaf->skirts[1], leaf->skirts[2]));
        memset(to->_spare, 0, sizeof to->_spare);
        deepest = MAX(deepest, node->chunk.level);
    }
    view->plan.deepest_level = deepest;
    view->plan.chunks = view->chunks.items,
    view->plan.chunk_count = view->chunks.count = chosen->leaves.count;
    return true;
}

static bool list_clusters(trl_view *view) {
    const sight *s = &view->cameras.items->sight;
    view->clusters.count = 0;
    for (size_t k = 0; k < view->batches.count; k++) {
        const plan_batch *p = &view->batches.items[k];
        if (!batch_may_be_seen(p, s))
            continue;
        for (size_t at = 0; at < sizeof(batch) && k + FETCH_AHEAD < view->batches.count; at += 64)
            __builtin_prefetch((const char *)p[FETCH_AHEAD].batch + at);
        const batch *b = p->batch;
        if (!ARRAY_RESERVE(&view->world->host, &view->clusters,
                           view->clusters.count + b->model->part_count))
            return false;
        for (size_t part = 0; part < b->model->part_count; part++) {
            trl_plan_cluster *to = &view->clusters.items[view->clusters.count++];
            batch_describe(p, part, &to->cluster);
            to->layer = p->layer->number, to->lod_scale = batch_lod_scale(b, s);
            to->key = b->key, to->revision = b->revision;
            to->id_base = b->id_base, to->ids = b->ids.items;
            to->colours = b->colours.count ? (const uint8_t(*)[4])b->colours.items : NULL;
            memset(to->_spare, 0, sizeof to->_spare);
        }
    }
    view->plan.clusters = view->clusters.items, view->plan.cluster_count = view->clusters.count;
    return true;
}

bool view_list_plan(trl_view *view) {
    return list_chunks(view) && list_clusters(view);
}
