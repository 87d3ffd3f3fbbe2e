#include "surface/bare_ground.h"

/* A source with coarser levels of its own is searched at one with at most this many cells a side,
 * and then more finely around the lowest of them. */
#define SEARCHED_SIDE 512u
#define TILE_LEVEL 6u /* at which one cell covers a tile of level 0 */
_Static_assert(1 << TILE_LEVEL == TILE_SIDE, "it is that side's logarithm");

typedef struct edge_search {
    grid_reader *reader;
    grid *const *layers;
    size_t count;
    size_t neighbour; /* the layer that last lay beyond an edge, and is likely to again */
    vector site;      /* the last that was found, from which the next is sought */
} edge_search;

/* The first or last row or column of a grid. */
typedef struct grid_edge {
    grid *g;
    bool is_row, is_last;
} grid_edge;

typedef struct edge_cell {
    double height;
    grid_edge edge;
    uint32_t number; /* along it */
} edge_cell;

static uint32_t edge_length(grid_edge edge, uint32_t level) {
    return level_extent(edge.is_row ? edge.g->source.width : edge.g->source.height, level);
}

/* In cells of level 0: `along` the edge, and `inward` from it. */
static grid_point edge_point(grid_edge edge, double along, double inward) {
    double breadth = edge.is_row ? edge.g->source.height : edge.g->source.width;
    double across = edge.is_last ? breadth - inward : inward;
    return edge.is_row ? (grid_point){along, across} : (grid_point){across, along};
}

/* The middle of a cell, in cells of level 0 along the edge. */
static double cell_middle(grid_edge edge, uint32_t level, uint32_t number) {
    return lesser(ldexp(number + 0.5, (int)level), edge_length(edge, 0) - 0.5);
}

/* Another layer that has the ground just outside this cell, or NULL. */
static const grid *layer_beyond(edge_search *search, grid_edge edge, uint32_t level,
                                uint32_t number) {
    grid_point outside = edge_point(edge, cell_middle(edge, level, number), -0.5);
    if (search->count == 1 || !grid_find_site(search->reader, edge.g, outside, &search->site))
        return NULL;
    for (size_t k = 0; k < search->count; k++) {
        size_t index = (search->neighbour + k) % search->count;
        const grid *other = search->layers[index];
        if (other == edge.g || !discs_touch(other->extent, (disc){search->site, 0}))
            continue;
        grid_point there;
        grid_locate(search->reader, other, 1, &search->site, &there);
        if (grid_inset(other, there) >= 0) {
            search->neighbour = index;
            return other;
        }
    }
    return NULL;
}

/* A height that the cell of the pyramid over `p` has nothing under, voids included. */
static double lowest_in_pyramid(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    trl_window window = {level, (uint32_t)p.u >> level, (uint32_t)p.v >> level, 1, 1};
    pyramid_cell cell;
    if (reader_failed(reader) || pyramid_read(&g->levels, window, &cell, &reader->error) != TRL_OK)
        return -INFINITY;
    /* A void may be filled from anywhere. */
    if (cell.cover < 1 && level < g->levels.top)
        return lowest_in_pyramid(reader, g, g->levels.top, p);
    if (cell.cover == 0)
        return -INFINITY;
    return (g->source.scale > 0 ? cell.low : cell.high) * g->source.scale + g->source.offset;
}

/* Whether a pyramid that is already there shows that a tile has nothing under `height`. It saves
 * unpacking a whole file for the ends of its rows, and never changes the result. */
static bool is_known_above(grid_reader *reader, grid_edge edge, uint32_t first, double height) {
    pyramid *levels = &edge.g->levels;
    if (edge.g->source.levels || !pyramid_is_stored(levels))
        return false;
    uint32_t level = MIN(MAX(TILE_LEVEL, levels->first_stored), levels->top);
    return lowest_in_pyramid(reader, edge.g, level, edge_point(edge, first + 0.5, 0.5)) >= height;
}

/* Lowers `lowest` to any of the tile's cells on the edge that has bare ground beyond it. */
static void search_tile(edge_search *search, grid_edge edge, uint32_t level, uint32_t first,
                        edge_cell *lowest) {
    grid *g = edge.g;
    uint32_t end = MIN(first + TILE_SIDE, edge_length(edge, level));
    if (is_known_above(search->reader, edge, first, lowest->height))
        return;
    /* The seams of a mosaic are not read at all. */
    const grid *beyond = layer_beyond(search, edge, level, first);
    if (beyond && beyond == layer_beyond(search, edge, level, end - 1))
        return;
    for (uint32_t number = first; number < end; number++) {
        grid_point p = edge_point(edge, cell_middle(edge, level, number), 0.5);
        double height = grid_cell_height(search->reader, g, level, p);
        if (height < lowest->height && !layer_beyond(search, edge, level, number))
            *lowest = (edge_cell){height, edge, number};
    }
}

static void search_edge(edge_search *search, grid_edge edge, uint32_t level, edge_cell *lowest) {
    bool exists = edge.is_row ? !edge.g->at_pole[edge.is_last] : !edge.g->period;
    if (!exists)
        return;
    for (uint32_t first = 0; first < edge_length(edge, level) && !reader_failed(search->reader);
         first += TILE_SIDE)
        search_tile(search, edge, level, first, lowest);
}

/* The height of the lowest cell on the grid's edges, or `ceiling` if that is less. */
static double lowest_around(edge_search *search, grid *g, double ceiling) {
    uint32_t longer_side = MAX(g->source.width, g->source.height);
    uint32_t level = 0;
    while (level < g->source.levels && level_extent(longer_side, level) > SEARCHED_SIDE)
        level++;
    search->site = g->extent.centre;
    edge_cell lowest = {.height = ceiling};
    for (int end = 0; end < 2; end++) {
        search_edge(search, (grid_edge){g, .is_row = true, .is_last = end}, level, &lowest);
        search_edge(search, (grid_edge){g, .is_row = false, .is_last = end}, level, &lowest);
    }
    while (level > 0 && lowest.height < ceiling) {
        level--;
        uint32_t first = 2 * lowest.number / TILE_SIDE * TILE_SIDE;
        lowest.height = ceiling;
        search_tile(search, lowest.edge, level, first, &lowest);
    }
    return lowest.height;
}

static double lowest_on_any_edge(grid_reader *reader, grid *const *layers, size_t count) {
    edge_search search = {.reader = reader, .layers = layers, .count = count};
    double lowest = 0;
    for (size_t k = 0; k < count; k++)
        if (layers[k]->source.lowers_bare_ground)
            lowest = lowest_around(&search, layers[k], lowest);
    return lowest;
}

double bare_ground_height(bare_ground *bare, grid_reader *reader, grid *const *layers,
                          size_t count) {
    if (atomic_load(&bare->known))
        return bare->height;
    mutex_lock(&bare->lock);
    if (!atomic_load(&bare->known)) {
        bare->height = lowest_on_any_edge(reader, layers, count);
        atomic_store(&bare->known, !reader_failed(reader));
    }
    double height = bare->height;
    mutex_unlock(&bare->lock);
    return height;
}

void bare_ground_free(bare_ground *bare) {
    mutex_destroy(&bare->lock);
}
