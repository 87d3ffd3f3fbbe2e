/* Keeping buildings in cells, and finding them there. */
#include "props/buildings.h"

#define CELL_SIDE 256.0

/* Buildings whose ids differ in their high word are in different cells. Keys are hashes of 64 bits,
 * which a few million cells will not share. */
building_cell *buildings_cell_at(const trl_host *host, const trl_body *body, building_set *set,
                                 vector site, uint64_t id) {
    vector index = {floor(site.x / CELL_SIDE), floor(site.y / CELL_SIDE),
                    floor(site.z / CELL_SIDE)};
    uint64_t key = hash_pair(hash_pair((uint64_t)(int64_t)index.x, (uint64_t)(int64_t)index.y),
                             hash_pair((uint64_t)(int64_t)index.z, id >> 32));
    building_cell *cell = map_get(&set->by_key, key);
    if (cell)
        return cell;
    cell = NEW(host, building_cell, 1);
    if (!cell || !ARRAY_RESERVE(host, &set->cells, set->cells.count + 1) ||
        !map_put(host, &set->by_key, key, cell)) {
        host_free(host, cell);
        return NULL;
    }
    cell->axes = site_axes(body, site);
    cell->origin = site_position(body, site, 0);
    cell->id_base = id >> 32 << 32;
    cell->bounds = box_empty();
    set->cells.items[set->cells.count++] = cell;
    return cell;
}

bool buildings_append(const trl_host *host, building_set *set, building_cell *cell, building b) {
    if (!ARRAY_PUSH(host, &cell->buildings, b))
        return false;
    vector along = absolute((vector){b.along[0], b.along[1], 0});
    double east = along.x * b.half[0] + along.y * b.half[1];
    double north = along.y * b.half[0] + along.x * b.half[1];
    box_include(&cell->bounds, (vector){b.centre[0] - east, b.centre[1] - north, b.base});
    box_include(&cell->bounds, (vector){b.centre[0] + east, b.centre[1] + north, b.ridge});
    cell->largest = MAX(cell->largest, MAX(2 * b.half[0], b.ridge - b.base));
    cell->revision++;
    set->count++;
    return true;
}

bool buildings_index(const trl_host *host, building_set *set) {
    disc_node *leaves = NEW_RAW(host, disc_node, set->cells.count + 1);
    disc_node *tree = NEW_RAW(host, disc_node, 2 * set->cells.count + 1);
    if (!leaves || !tree) {
        host_free(host, leaves);
        host_free(host, tree);
        return false;
    }
    set->indexed = 0;
    for (uint32_t k = 0; k < set->cells.count; k++)
        if (set->cells.items[k]->buildings.count)
            leaves[set->indexed++] =
                (disc_node){cell_sphere(set->cells.items[k]), 0, ANY_ROLE, k, 0};
    disc_tree_build(leaves, set->indexed, false, tree);
    host_free(host, leaves);
    host_free(host, set->tree);
    set->tree = tree;
    return true;
}

void buildings_free(const trl_host *host, building_set *set) {
    if (!set)
        return;
    for (size_t k = 0; k < set->cells.count; k++) {
        building_cell *cell = set->cells.items[k];
        ARRAY_FREE(host, &cell->buildings);
        ARRAY_FREE(host, &cell->points);
        ARRAY_FREE(host, &cell->deck);
        ARRAY_FREE(host, &cell->triangles);
        host_free(host, cell);
    }
    ARRAY_FREE(host, &set->cells);
    map_free(host, &set->by_key);
    host_free(host, set->tree);
    host_free(host, set);
}

static bool is_near_span(vector p, vector a, vector b, double reach) {
    vector span = subtract(b, a);
    vector from = subtract(p, a);
    double share = dot(span, span) > 0 ? clamp(dot(from, span) / dot(span, span), 0, 1) : 0;
    vector away = add_scaled(from, span, -share);
    return dot(away, away) < square(reach);
}

static bool is_under_deck(const building_cell *cell, const building *b, vector p, double margin) {
    const deck_point *deck = cell->deck.items + b->first_point;
    for (size_t k = 0; k + 1 < b->point_count; k++)
        if (is_near_span(p, (vector){deck[k].x, deck[k].y, 0},
                         (vector){deck[k + 1].x, deck[k + 1].y, 0}, b->deck_width / 2 + margin))
            return true;
    return false;
}

static bool is_on_footprint(const building_cell *cell, const building *b, vector p, double margin) {
    const footprint_point *points = cell->points.items + b->first_point;
    bool inside = false;
    for (size_t k = 0; k < b->point_count; k++) {
        vector from = {points[k].x, points[k].y, 0};
        vector to = {points[points[k].next].x, points[points[k].next].y, 0};
        if (is_near_span(p, from, to, margin))
            return true;
        inside ^= (from.y > p.y) != (to.y > p.y) &&
                  p.x < from.x + (p.y - from.y) * (to.x - from.x) / (to.y - from.y);
    }
    return inside;
}

bool buildings_cover(const building_set *set, vector position, double margin) {
    disc_search cells = {.nodes = set->tree,
                         .node_count = disc_tree_nodes(set->indexed),
                         .area = {position, margin},
                         .roles = ANY_ROLE};
    for (uint32_t k; disc_search_next(&cells, &k);) {
        const building_cell *cell = set->cells.items[k];
        vector p = into_basis(&cell->axes, subtract(position, cell->origin));
        p.z = 0;
        for (const building *b = cell->buildings.items;
             b < cell->buildings.items + cell->buildings.count; b++) {
            double x = p.x - b->centre[0];
            double y = p.y - b->centre[1];
            if (fabs(x * b->along[0] + y * b->along[1]) > b->half[0] + margin ||
                fabs(y * b->along[0] - x * b->along[1]) > b->half[1] + margin)
                continue;
            if (b->deck_width > 0 ? is_under_deck(cell, b, p, margin)
                                  : is_on_footprint(cell, b, p, margin))
                return true;
        }
    }
    return false;
}
