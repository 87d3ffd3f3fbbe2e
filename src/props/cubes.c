#include "props/cubes.h"

listed_cell *cell_set_add(prop_set *props, const layer *l, cell_set *set, vector centre,
                          double half) {
    const trl_host *host = props->pools.host;
    listed_cell *cell = set->spare ? set->spare : NEW(host, listed_cell, 1);
    if (set->spare) {
        set->spare = cell->next;
    } else if (!cell || !ARRAY_PUSH(host, &set->cells, cell)) {
        host_free(host, cell);
        return NULL;
    }
    cell->half = half;
    cell->split = false;
    cell->parent = NULL;
    cell->next = NULL;
    batch_start(&cell->batch, l, 0, centre, props->next_key++);
    return cell;
}

static uint64_t hash_of_centre(vector centre) {
    return hash_pair(hash_pair((uint64_t)(int64_t)centre.x, (uint64_t)(int64_t)centre.y),
                     (uint64_t)(int64_t)centre.z);
}

listed_cell *cube_at(prop_set *props, const layer *l, cell_set *set, double side, vector position) {
    vector index = {floor(position.x / side), floor(position.y / side), floor(position.z / side)};
    vector centre = scaled(add(index, (vector){0.5, 0.5, 0.5}), side);
    uint64_t hash = hash_of_centre(centre);
    listed_cell *first = map_get(&set->cubes, hash);
    for (listed_cell *cube = first; cube; cube = cube->next)
        if (distance(cube->batch.origin, centre) == 0)
            return cube;
    listed_cell *cube = cell_set_add(props, l, set, centre, side / 2);
    if (!cube || !map_put(props->pools.host, &set->cubes, hash, cube))
        return NULL;
    cube->next = first;
    return cube;
}

static void unlink_cube(const trl_host *host, cell_set *set, const listed_cell *cube) {
    uint64_t hash = hash_of_centre(cube->batch.origin);
    listed_cell *first = map_get(&set->cubes, hash);
    for (listed_cell **link = &first; *link; link = &(*link)->next) {
        if (*link == cube) {
            *link = cube->next;
            break;
        }
    }
    if (first)
        (void)map_put(host, &set->cubes, hash, first);
    else
        map_remove(&set->cubes, hash);
}

void cell_unlink(const trl_host *host, cell_set *set, listed_cell *cell) {
    batch_free(host, &cell->batch);
    lazy_tree_forget(host, &cell->instance_tree);
    if (!cell->parent)
        unlink_cube(host, set, cell);
    for (size_t k = 0; cell->parent && k < COUNT_OF(cell->children); k++)
        if (cell->parent->children[k] == cell)
            cell->parent->children[k] = NULL;
}

void cell_set_free(const trl_host *host, cell_set *set) {
    for (size_t k = 0; k < set->cells.count; k++) {
        batch_free(host, &set->cells.items[k]->batch);
        lazy_tree_forget(host, &set->cells.items[k]->instance_tree);
        host_free(host, set->cells.items[k]);
    }
    lazy_tree_forget(host, &set->cell_tree);
    ARRAY_FREE(host, &set->cells);
    map_free(host, &set->cubes);
    set->spare = NULL;
}
