/* The tops of a mirror's trees. Each sweep makes them anew, over the few wide squares and the cells
 * of listed instances that are within its reach. */
#include "lidar/mirror.h"

#include "rays/scattered.h"
#include "world/world.h"

/* The squares are so wide that about this many span the reach from end to end. */
#define SQUARES_ACROSS 4

/* Keys are hashes of 64 bits, which a mirror's few thousand will not share. */
static uint32_t find_link(mirror *m, uint64_t key, link_source source, box bounds) {
    uint32_t link = (uint32_t)(uintptr_t)map_get(&m->roots, key);
    if (link)
        return link;
    link = mirror_add_link(m, source, bounds);
    if (link)
        m->heap.failed |= !map_put(m->heap.host, &m->roots, key, number_as_pointer(link));
    return link;
}

static void add_top(mirror *m, uint32_t link) {
    m->heap.failed |= !ARRAY_PUSH(m->heap.host, &m->tops, link);
}

/* Their boxes are not known until they have been made. */
static void add_squares(mirror *m, const layer *l, int least_level, double reach) {
    const trl_body *body = &m->world->ground.body;
    double height;
    lattice_place middle =
        lattice_place_of(body, m->plane, site_of_position(body, m->eye, &height));
    double half = reach;
    if (!body_is_flat(body)) {
        double nearest = greater(body->radius + height - reach, body->radius / 2);
        half = reach / nearest * plane_per_radian(body, middle, reach / nearest);
    }
    lattice_square square = {.plane = m->plane, .level = least_level};
    while (SQUARES_ACROSS * level_width(square.level) < 2 * half)
        square.level++;
    double width = level_width(square.level);
    for (square.row = (int64_t)floor((middle.v - half) / width);
         (double)square.row * width <= middle.v + half; square.row++)
        for (square.column = (int64_t)floor((middle.u - half) / width);
             (double)square.column * width <= middle.u + half; square.column++) {
            uint64_t key = hash_pair(hash_pair((uintptr_t)l, (uint64_t)square.level),
                                     hash_pair((uint64_t)square.column, (uint64_t)square.row));
            uint32_t link = find_link(m, key, (link_source){l, NULL, square}, box_empty());
            mirror_want(m, link);
            add_top(m, link);
        }
}

static void add_listed(mirror *m, const layer *l, double reach) {
    for (size_t k = 0; k < l->list.cells.count; k++) {
        const batch *b = &l->list.cells.items[k]->batch;
        double apart = distance(add(b->origin, box_centre(&b->bounds)), m->eye);
        if (!b->instances.count || apart > reach + box_radius(&b->bounds))
            continue;
        uint64_t key = hash_pair(hash_pair((uintptr_t)b, b->key), b->revision);
        const model_shape around = {.bounds = b->bounds};
        box bounds =
            placed_box(&m->frame, &around, subtract(b->origin, m->frame.origin), &WORLD_AXES);
        add_top(m, find_link(m, key, (link_source){.layer = l, .batch = b}, bounds));
    }
}

/* Over the tops from `first` on. */
static trl_status make_tree(mirror *m, size_t first, uint32_t *root, trl_error *error) {
    TRY(m->heap.failed ? FAIL_MEMORY(error) : mirror_make_wanted(m, error));
    bvh_item *items = NEW_RAW(m->heap.host, bvh_item, m->tops.count - first + 1);
    if (!items)
        return FAIL_MEMORY(error);
    size_t count = 0;
    for (size_t k = first; k < m->tops.count; k++) {
        uint32_t link = m->tops.items[k];
        if (m->children.items[link] != CHILD_EMPTY)
            items[count++] = bvh_item_of(m->links.items[link].bounds, link);
    }
    bvh *tree = bvh_build(m->heap.host, &m->frame, items, count);
    host_free(m->heap.host, items);
    if (!tree)
        return FAIL_MEMORY(error);
    *root =
        heap_add_tree(&m->heap, tree, (item_children){child_of(CHILD_LINK, 0), 1}, FRAME_PADDING);
    host_free(m->heap.host, tree);
    return TRL_OK;
}

trl_status mirror_ground_root(mirror *m, double reach, uint32_t *root, trl_error *error) {
    size_t first = m->tops.count;
    add_squares(m, NULL, 1, reach);
    return make_tree(m, first, root, error);
}

trl_status mirror_props_root(mirror *m, const targets *of, double reach, uint32_t *root,
                             trl_error *error) {
    size_t first = m->tops.count;
    const prop_set *props = &m->world->props;
    for (size_t k = 0; k < props->layers.count && of->props; k++) {
        const layer *l = props->layers.items[k];
        if (!targets_have_layer(of, l->number))
            continue;
        if (l->scattered)
            add_squares(m, l, planted_level(&m->world->ground.body, l) + 1,
                        reach + l->scatter.reach);
        else
            add_listed(m, l, reach);
    }
    return make_tree(m, first, root, error);
}
