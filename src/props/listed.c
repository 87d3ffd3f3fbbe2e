/* Instances that the user lists, kept in cubes so that each is a compact cluster. */
#include "props/cubes.h"

#define CUBE_SIDE 1024.0
#define CROWD 2048
#define PAGE_PLACES 256

/* ---- Places ---- */

typedef struct place_page {
    uint32_t taken;
    listed_place places[PAGE_PLACES];
} place_page;

/* NULL if its page is not there. */
static listed_place *place_of(const layer *l, uint64_t id) {
    place_page *page = map_get(&l->places.pages, id / PAGE_PLACES);
    return page ? &page->places[id % PAGE_PLACES] : NULL;
}

/* False when out of memory. */
static bool take_place(const trl_host *host, layer *l, uint64_t id) {
    place_page *page = map_get(&l->places.pages, id / PAGE_PLACES);
    if (!page) {
        page = NEW(host, place_page, 1);
        if (!page || !map_put(host, &l->places.pages, id / PAGE_PLACES, page)) {
            host_free(host, page);
            return false;
        }
    }
    page->taken++;
    l->instance_count++;
    return true;
}

static void give_up_place(const trl_host *host, layer *l, uint64_t id) {
    place_page *page = map_get(&l->places.pages, id / PAGE_PLACES);
    page->places[id % PAGE_PLACES].cell = NULL;
    page->taken--;
    l->instance_count--;
    if (page->taken)
        return;
    map_remove(&l->places.pages, id / PAGE_PLACES);
    host_free(host, page);
}

void listed_places_free(const trl_host *host, listed_places *places) {
    for (size_t k = 0; k < places->pages.capacity; k++)
        host_free(host, places->pages.entries[k].value);
    map_free(host, &places->pages);
}

/* ---- Cells ---- */

static listed_cell *child_at(prop_set *props, layer *l, listed_cell *cell, vector p) {
    vector c = cell->batch.origin;
    vector side = {p.x >= c.x ? 1 : -1, p.y >= c.y ? 1 : -1, p.z >= c.z ? 1 : -1};
    listed_cell **child = &cell->children[(side.x > 0) + 2 * (side.y > 0) + 4 * (side.z > 0)];
    if (!*child)
        *child =
            cell_set_add(props, l, &l->list, add_scaled(c, side, cell->half / 2), cell->half / 2);
    if (*child)
        (*child)->parent = cell;
    return *child;
}

static void forget_trees(const prop_set *props, layer *l, listed_cell *cell) {
    lazy_tree_forget(props->pools.host, &cell->instance_tree);
    lazy_tree_forget(props->pools.host, &l->list.cell_tree);
}

/* For one more instance. A batch starts to keep moves when the first that has moved arrives. */
static bool make_room(const trl_host *host, batch *b, bool has_moved) {
    size_t count = b->instances.count;
    if (!batch_reserve(host, b, count + 1))
        return false;
    if (!has_moved && !b->moves.count)
        return true;
    if (!ARRAY_RESERVE(host, &b->moves, count + 1))
        return false;
    while (b->moves.count < count)
        b->moves.items[b->moves.count++].number = 0;
    return true;
}

/* `move` is relative to `from`. */
static void append(const prop_set *props, layer *l, listed_cell *cell, const trl_transform *t,
                   uint32_t id, instance_move move, vector from) {
    batch *b = &cell->batch;
    forget_trees(props, l, cell);
    *place_of(l, id) = (listed_place){cell, (uint32_t)b->instances.count};
    if (move.number || b->moves.count) {
        move.from = matrix_moved(move.from, from, b->origin);
        b->moves.items[b->moves.count++] = move;
        b->last_move = MAX(b->last_move, move.number);
    }
    batch_put(b, b->instances.count, t, id);
}

/* Puts the last instance in its place. */
static void take_out(const prop_set *props, layer *l, listed_place place) {
    batch *b = &place.cell->batch;
    forget_trees(props, l, place.cell);
    size_t last = b->instances.count - 1;
    b->instances.count = last;
    b->ids.count = last;
    b->revision++;
    if (b->moves.count) {
        b->moves.count = last;
        b->moves.items[place.index] = b->moves.items[last];
    }
    if (place.index == last)
        return;
    b->instances.items[place.index] = b->instances.items[last];
    b->ids.items[place.index] = b->ids.items[last];
    place_of(l, b->ids.items[place.index])->index = place.index;
}

/* If memory runs out midway, the rest simply stay where they are. */
static void split(prop_set *props, layer *l, listed_cell *cell) {
    batch *b = &cell->batch;
    cell->split = true;
    while (b->instances.count) {
        uint32_t last = (uint32_t)b->instances.count - 1;
        trl_transform t = batch_transform(b, last);
        instance_move move = b->moves.count ? b->moves.items[last] : (instance_move){0};
        listed_cell *child = child_at(props, l, cell, vector_of(t.position));
        if (!child || !make_room(props->pools.host, &child->batch, move.number))
            return;
        append(props, l, child, &t, b->ids.items[last], move, b->origin);
        take_out(props, l, (listed_place){cell, last});
    }
    batch_free(props->pools.host, b);
}

/* The cell for a point, with room for one more. NULL when out of memory. */
static listed_cell *cell_with_room(prop_set *props, layer *l, vector p, bool has_moved) {
    listed_cell *cell = cube_at(props, l, &l->list, CUBE_SIDE, p);
    while (cell) {
        if (!cell->split && cell->batch.instances.count >= CROWD && cell->half > 1)
            split(props, l, cell);
        if (!cell->split)
            return make_room(props->pools.host, &cell->batch, has_moved) ? cell : NULL;
        cell = child_at(props, l, cell, p);
    }
    return NULL;
}

static bool is_bare(const listed_cell *cell) {
    for (size_t k = 0; k < COUNT_OF(cell->children); k++)
        if (cell->children[k])
            return false;
    return !cell->batch.instances.count;
}

/* Spare cells keep their places in the list, since a listing may be on its way through it. */
static void spare_if_bare(const prop_set *props, layer *l, listed_cell *cell) {
    for (; cell && is_bare(cell); cell = cell->parent) {
        cell_unlink(props->pools.host, &l->list, cell);
        cell->next = l->list.spare;
        l->list.spare = cell;
    }
}

/* ---- Changes ---- */

static void remove_instance(const prop_set *props, layer *l, uint64_t id) {
    listed_place place = *place_of(l, id);
    take_out(props, l, place);
    give_up_place(props->pools.host, l, id);
    spare_if_bare(props, l, place.cell);
}

trl_status listed_add(prop_set *props, layer *l, size_t count, const trl_transform *transforms,
                      trl_error *error) {
    uint64_t first = l->places.next_id;
    if (count > TRL_MAX_INSTANCES - first)
        return FAIL(error, TRL_ERROR_LIMIT, "a layer takes at most %d instances",
                    TRL_MAX_INSTANCES);
    for (size_t k = 0; k < count; k++) {
        trl_status status = transform_check(&transforms[k], error);
        if (status != TRL_OK)
            error_prefix(error, "instance %zu", k);
        TRY(status);
    }
    for (size_t k = 0; k < count; k++) {
        listed_cell *cell = cell_with_room(props, l, vector_of(transforms[k].position), false);
        if (!cell || !take_place(props->pools.host, l, first + k)) {
            while (k--)
                remove_instance(props, l, first + k);
            return FAIL_MEMORY(error);
        }
        append(props, l, cell, &transforms[k], (uint32_t)(first + k), (instance_move){0},
               cell->batch.origin);
    }
    l->places.next_id += count;
    return TRL_OK;
}

static trl_status check_id(const layer *l, uint64_t id, trl_error *error) {
    const listed_place *place = place_of(l, id);
    if (place && place->cell)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_HANDLE, "layer %u has no instance %llu", l->number,
                (unsigned long long)id);
}

trl_status listed_move(prop_set *props, layer *l, uint64_t id, const trl_transform *transform,
                       trl_error *error) {
    TRY(check_id(l, id, error));
    TRY(transform_check(transform, error));
    listed_cell *cell = cell_with_room(props, l, vector_of(transform->position), true);
    if (!cell)
        return FAIL_MEMORY(error);
    listed_place was = *place_of(l, id);
    batch *from = &was.cell->batch;
    props->moves++;
    instance_move move = {from->instances.items[was.index], props->moves};
    take_out(props, l, was);
    if (!from->instances.count) {
        from->bounds = box_empty();
        from->largest_scale = 0;
        from->longest_arm = 0;
    }
    append(props, l, cell, transform, (uint32_t)id, move, from->origin);
    spare_if_bare(props, l, was.cell);
    return TRL_OK;
}

trl_status listed_remove(prop_set *props, layer *l, uint64_t id, trl_error *error) {
    TRY(check_id(l, id, error));
    remove_instance(props, l, id);
    return TRL_OK;
}
