/* A layer has a tree over its cells, and a cell over its instances. Any move spoils both, so each
 * is built only once searches without it have cost about as much as building does. */
#include "rays/listed.h"

#define SEARCHES_BEFORE_TREE 32u

typedef struct listed_search {
    const tracer *t;
    layer *l;
    probe *p;
    instance_test test;
} listed_search;

/* Whether this search is the one to build it. If that fails, searches go on without it. */
static bool is_due(lazy_tree *lazy) {
    return lazy->searches <= SEARCHES_BEFORE_TREE && lazy->searches++ == SEARCHES_BEFORE_TREE;
}

static bvh *tree_over_instances(const tracer *t, const batch *b) {
    bvh_item *items = NEW_RAW(tracer_host(t), bvh_item, b->instances.count);
    if (!items)
        return NULL;
    bvh_frame frame = upright_frame(tracer_body(t), b->origin);
    for (size_t k = 0; k < b->instances.count; k++) {
        const trl_mat4 *m = &b->instances.items[k];
        basis axes = matrix_axes(m);
        items[k] = bvh_item_of(placed_box(&frame, &b->shape, vector_of_floats(m->m[3]), &axes), k);
    }
    bvh *tree = bvh_build(tracer_host(t), &frame, items, b->instances.count);
    host_free(tracer_host(t), items);
    return tree;
}

static void test_instance(const listed_search *s, const batch *b, size_t index) {
    placed instance = placed_in_batch(s->l, b, index);
    s->test.run(s->test.user, s->p, &instance);
}

static void search_cell(const listed_search *s, listed_cell *cell) {
    const batch *b = &cell->batch;
    vector origin = subtract(b->origin, s->p->origin);
    if (!b->instances.count ||
        !probe_may_touch(s->p, add(origin, box_centre(&b->bounds)), box_radius(&b->bounds)))
        return;
    if (is_due(&cell->instance_tree))
        cell->instance_tree.tree = tree_over_instances(s->t, b);
    const bvh *tree = cell->instance_tree.tree;
    if (tree) {
        bvh_walk w;
        bvh_start_probe(&w, tree, s->p);
        for (uint32_t k; bvh_next(&w, greater(s->p->far, 0), &k);)
            test_instance(s, b, k);
        return;
    }
    double reach = (b->largest_scale * b->shape.reach + b->longest_arm) * 1.001;
    for (size_t k = 0; k < b->instances.count; k++)
        if (probe_may_touch(s->p, add(origin, vector_of_floats(b->instances.items[k].m[3])), reach))
            test_instance(s, b, k);
}

static bvh *tree_over_cells(const tracer *t, const cell_set *list) {
    bvh_item *items = NEW_RAW(tracer_host(t), bvh_item, list->cells.count);
    if (!items)
        return NULL;
    bvh_frame frame = {list->cells.items[0]->batch.origin, WORLD_AXES};
    size_t count = 0;
    for (size_t k = 0; k < list->cells.count; k++) {
        const batch *b = &list->cells.items[k]->batch;
        vector offset = subtract(b->origin, frame.origin);
        if (b->instances.count)
            items[count++] =
                bvh_item_of((box){add(offset, b->bounds.low), add(offset, b->bounds.high)}, k);
    }
    bvh *tree = bvh_build(tracer_host(t), &frame, items, count);
    host_free(tracer_host(t), items);
    return tree;
}

void search_listed(tracer *t, layer *l, probe *p, instance_test test) {
    const listed_search s = {t, l, p, test};
    cell_set *list = &l->list;
    if (list->cells.count > 1 && is_due(&list->cell_tree))
        list->cell_tree.tree = tree_over_cells(t, list);
    const bvh *tree = list->cell_tree.tree;
    if (!tree) {
        for (size_t k = 0; k < list->cells.count; k++)
            search_cell(&s, list->cells.items[k]);
        return;
    }
    bvh_walk w;
    bvh_start_probe(&w, tree, p);
    for (uint32_t k; bvh_next(&w, greater(p->far, 0), &k);)
        search_cell(&s, list->cells.items[k]);
}
