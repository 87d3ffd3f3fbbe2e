/* Instances that the user lists, kept in cubes so that each is a compact cluster. */
#include "props/layer.h"

#define CUBE_SIDE 1024.0
#define CROWD 2048

static listed_cell *new_cell(prop_set *props, layer *l, vector centre, double half) {
    const trl_host *host = props->pools.host;
    listed_cell *cell = NEW(host, listed_cell, 1);
    if (!cell || !ARRAY_PUSH(host, &l->list.cells, cell)) {
        host_free(host, cell);
        return NULL;
    }
    cell->half = half;
    batch_start(&cell->batch, l, 0, centre, props->next_key++);
    return cell;
}

static listed_cell *cube_at(prop_set *props, layer *l, vector p) {
    vector index = {floor(p.x / CUBE_SIDE), floor(p.y / CUBE_SIDE), floor(p.z / CUBE_SIDE)};
    vector centre = scaled(add(index, (vector){0.5, 0.5, 0.5}), CUBE_SIDE);
    uint64_t key = hash_pair(hash_pair((uint64_t)(int64_t)index.x, (uint64_t)(int64_t)index.y),
                             (uint64_t)(int64_t)index.z);
    listed_cell *first = map_get(&l->list.cubes, key), *cell = first;
    while (cell && distance(cell->batch.origin, centre) != 0)
        cell = cell->same_hash;
    if (cell)
        return cell;
    cell = new_cell(props, l, centre, CUBE_SIDE / 2);
    if (!cell || !map_put(props->pools.host, &l->list.cubes, key, cell))
        return NULL;
    cell->same_hash = first;
    return cell;
}

static listed_cell *child_at(prop_set *props, layer *l, listed_cell *cell, vector p) {
    vector c = cell->batch.origin,
           side = {p.x >= c.x ? 1 : -1, p.y >= c.y ? 1 : -1, p.z >= c.z ? 1 : -1};
    listed_cell **child = &cell->children[(side.x > 0) + 2 * (side.y > 0) + 4 * (side.z > 0)];
    if (!*child)
        *child = new_cell(props, l, add_scaled(c, side, cell->half / 2), cell->half / 2);
    return *child;
}

static void forget_trees(const prop_set *props, layer *l, listed_cell *cell) {
    lazy_tree_forget(props->pools.host, &cell->instance_tree);
    lazy_tree_forget(props->pools.host, &l->list.cell_tree);
}

static void append(const prop_set *props, layer *l, listed_cell *cell, const trl_transform *t,
                   uint32_t id) {
    forget_trees(props, l, cell);
    l->list.places.items[id] = (listed_place){cell, (uint32_t)cell->batch.instances.count};
    batch_put(&cell->batch, cell->batch.instances.count, t, id);
}

/* If memory runs out midway, the rest simply stay where they are. */
static void split(prop_set *props, layer *l, listed_cell *cell) {
    batch *b = &cell->batch;
    forget_trees(props, l, cell);
    cell->split = true;
    b->revision++;
    for (; b->instances.count; b->instances.count--, b->ids.count--) {
        trl_transform t = batch_transform(b, b->instances.count - 1);
        listed_cell *child = child_at(props, l, cell, vector_of(t.position));
        if (!child ||
            !batch_reserve(props->pools.host, &child->batch, child->batch.instances.count + 1))
            return;
        append(props, l, child, &t, b->ids.items[b->ids.count - 1]);
    }
    batch_free(props->pools.host, b);
}

/* The cell for a point, with room for one more. NULL when out of memory. */
static listed_cell *cell_with_room(prop_set *props, layer *l, vector p) {
    listed_cell *cell = cube_at(props, l, p);
    while (cell) {
        if (!cell->split && cell->batch.instances.count >= CROWD && cell->half > 1)
            split(props, l, cell);
        if (!cell->split)
            return batch_reserve(props->pools.host, &cell->batch, cell->batch.instances.count + 1)
                       ? cell
                       : NULL;
        cell = child_at(props, l, cell, p);
    }
    return NULL;
}

static void take_out(const prop_set *props, layer *l, uint64_t id) {
    listed_place place = l->list.places.items[id];
    batch *b = &place.cell->batch;
    forget_trees(props, l, place.cell);
    b->instances.items[place.index] = b->instances.items[--b->instances.count];
    b->ids.items[place.index] = b->ids.items[--b->ids.count];
    b->revision++;
    l->list.places.items[b->ids.items[place.index]].index = place.index;
    l->list.places.items[id].cell = NULL;
    if (!b->instances.count)
        b->bounds = box_empty(), b->largest_scale = b->longest_arm = 0;
}

trl_status listed_add(prop_set *props, layer *l, size_t count, const trl_transform *transforms,
                      trl_error *error) {
    size_t first = l->list.places.count;
    if (count > TRL_MAX_INSTANCES - first)
        return FAIL(error, TRL_ERROR_LIMIT, "a layer takes at most %d instances",
                    TRL_MAX_INSTANCES);
    for (size_t k = 0; k < count; k++) {
        trl_status status = transform_check(&transforms[k], error);
        if (status != TRL_OK)
            error_prefix(error, "instance %zu", k);
        TRY(status);
    }
    if (!ARRAY_RESERVE(props->pools.host, &l->list.places, first + count))
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < count; k++) {
        listed_cell *cell = cell_with_room(props, l, vector_of(transforms[k].position));
        if (!cell) {
            while (k--)
                take_out(props, l, first + k);
            return FAIL_MEMORY(error);
        }
        append(props, l, cell, &transforms[k], (uint32_t)(first + k));
    }
    l->list.places.count += count;
    return TRL_OK;
}

static trl_status check_id(const layer *l, uint64_t id, trl_error *error) {
    if (id < l->list.places.count && l->list.places.items[id].cell)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_HANDLE, "layer %u has no instance %llu", l->number,
                (unsigned long long)id);
}

trl_status listed_move(prop_set *props, layer *l, uint64_t id, const trl_transform *transform,
                       trl_error *error) {
    TRY(check_id(l, id, error));
    TRY(transform_check(transform, error));
    listed_cell *cell = cell_with_room(props, l, vector_of(transform->position));
    if (!cell)
        return FAIL_MEMORY(error);
    take_out(props, l, id);
    append(props, l, cell, transform, (uint32_t)id);
    return TRL_OK;
}

trl_status listed_remove(prop_set *props, layer *l, uint64_t id, trl_error *error) {
    TRY(check_id(l, id, error));
    take_out(props, l, id);
    return TRL_OK;
}

void listed_free(const trl_host *host, listed *list) {
    for (size_t k = 0; k < list->cells.count; k++) {
        batch_free(host, &list->cells.items[k]->batch);
        lazy_tree_forget(host, &list->cells.items[k]->instance_tree);
        host_free(host, list->cells.items[k]);
    }
    lazy_tree_forget(host, &list->cell_tree);
    ARRAY_FREE(host, &list->cells);
    ARRAY_FREE(host, &list->places);
    map_free(host, &list->cubes);
}
