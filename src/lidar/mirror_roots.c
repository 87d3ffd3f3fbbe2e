/* The tops of a mirror's trees. Each sweep makes them anew, over the few wide squares and the cells
 * of listed instances that are within its reach. */
#include "lidar/mirror.h"

#include "rays/scattered.h"
#include "world/world.h"

/* The squares are so wide that about this many span the reach from end to end. */
#define SQUARES_ACROSS 4

typedef struct root_list {
    mirror *m;
    ARRAY(bvh_item) items; /* each is numbered by its link */
} root_list;

/* Keys are hashes of 64 bits, which a mirror's few thousand will not share. */
static uint32_t find_link(mirror *m, uint64_t key, link_source source) {
    uint32_t link = (uint32_t)(uintptr_t)map_get(&m->roots, key);
    if (link)
        return link;
    link = mirror_add_link(m, source);
    if (link)
        m->heap.failed |= !map_put(m->heap.host, &m->roots, key, number_as_pointer(link));
    return link;
}

static void add_root(root_list *list, uint32_t link, box bounds) {
    list->m->heap.failed |=
        !ARRAY_PUSH(list->m->heap.host, &list->items, bvh_item_of(bounds, link));
}

/* Their boxes are not known until they have been made. */
static void add_squares(root_list *list, const layer *l, int least_level, double reach) {
    mirror *m = list->m;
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
            uint32_t link = find_link(m, key, (link_source){l, NULL, square});
            mirror_want(m, link);
            add_root(list, link, box_empty());
        }
}

static void add_listed(root_list *list, const layer *l, double reach) {
    mirror *m = list->m;
    for (size_t k = 0; k < l->list.cells.count; k++) {
        const batch *b = &l->list.cells.items[k]->batch;
        double apart = distance(add(b->origin, box_centre(&b->bounds)), m->eye);
        if (!b->instances.count || apart > reach + box_radius(&b->bounds))
            continue;
        uint64_t key = hash_pair(hash_pair((uintptr_t)b, b->key), b->revision);
        const model_shape around = {.bounds = b->bounds};
        add_root(list, find_link(m, key, (link_source){.layer = l, .batch = b}),
                 placed_box(&m->frame, &around, subtract(b->origin, m->frame.origin), &WORLD_AXES));
    }
}

static trl_status make_tree(root_list *list, uint32_t *root, trl_error *error) {
    mirror *m = list->m;
    TRY(m->heap.failed ? FAIL_MEMORY(error) : mirror_make_wanted(m, error));
    size_t count = 0;
    for (size_t k = 0; k < list->items.count; k++) {
        bvh_item item = list->items.items[k];
        if (m->children.items[item.number] == CHILD_EMPTY)
            continue;
        if (m->children.items[item.number] != CHILD_MISSING)
            item = bvh_item_of(m->links.items[item.number].bounds, item.number);
        list->items.items[count++] = item;
    }
    *root = CHILD_EMPTY;
    if (!count)
        return TRL_OK;
    bvh *tree = bvh_build(m->heap.host, &m->frame, list->items.items, count);
    if (!tree)
        return FAIL_MEMORY(error);
    *root =
        heap_add_tree(&m->heap, tree, (item_children){child_of(CHILD_LINK, 0), 1}, FRAME_PADDING);
    host_free(m->heap.host, tree);
    return TRL_OK;
}

static trl_status finish_root(root_list *list, uint32_t *root, trl_error *error) {
    trl_status status = make_tree(list, root, error);
    ARRAY_FREE(list->m->heap.host, &list->items);
    return status;
}

trl_status mirror_ground_root(mirror *m, double reach, uint32_t *root, trl_error *error) {
    root_list list = {.m = m};
    add_squares(&list, NULL, 1, reach);
    return finish_root(&list, root, error);
}

trl_status mirror_props_root(mirror *m, const targets *of, double reach, uint32_t *root,
                             trl_error *error) {
    root_list list = {.m = m};
    const prop_set *props = &m->world->props;
    for (size_t k = 0; k < props->layers.count && of->props; k++) {
        const layer *l = props->layers.items[k];
        if (!targets_have_layer(of, l->number))
            continue;
        if (l->scattered)
            add_squares(&list, l, planted_level(&m->world->ground.body, l) + 1,
                        reach + l->scatter.reach);
        else
            add_listed(&list, l, reach);
    }
    return finish_root(&list, root, error);
}
