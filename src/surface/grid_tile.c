/* Making a grid's tiles: cells with an apron, voids filled from the level above, and bounds. */
#include "surface/grid.h"

#include "base/four.h"

#include <string.h>

void reader_open(grid_reader *reader, tile_cache *cache) {
    reader->cache = cache;
    memset(reader->held, 0, sizeof reader->held);
    reader->error.status = TRL_OK;
    reader->is_impatient = false;
}

trl_status reader_close(grid_reader *reader, trl_error *error) {
    for (int k = 0; k < READER_TILES; k++)
        if (reader->held[k])
            tile_cache_let_go(reader->cache, reader->held[k]);
    return reader_failed(reader) ? error_copy(error, &reader->error) : TRL_OK;
}

/* Which cell stands at each position along one side of a tile: the nearest, or the wrapped one. */
static void map_cells(uint32_t tile_index, uint32_t extent, uint32_t period,
                      uint32_t cells[TILE_STRIDE]) {
    for (int k = 0; k < TILE_STRIDE; k++) {
        int64_t cell = (int64_t)tile_index * TILE_SIDE + k - TILE_APRON;
        cells[k] = (uint32_t)(period ? (cell + 2 * (int64_t)period) % period
                                     : MAX(0, MIN(cell, extent - 1)));
    }
}

/* A tile's columns are in runs of neighbours: two, where it wraps. */
static uint32_t end_of_run(const uint32_t *columns, uint32_t start) {
    uint32_t end = start + 1;
    while (end < TILE_STRIDE && columns[end] - columns[end - 1] <= 1)
        end++;
    return end;
}

static trl_window window_of_run(uint32_t level, const uint32_t *columns, const uint32_t *rows,
                                uint32_t start, uint32_t end) {
    return (trl_window){level, columns[start], rows[0], columns[end - 1] - columns[start] + 1,
                        rows[TILE_STRIDE - 1] - rows[0] + 1};
}

/* `cells` has room for two tiles; the second half is scratch. */
static trl_status gather(grid *g, uint32_t level, const uint32_t *columns, const uint32_t *rows,
                         pyramid_cell *cells, trl_error *error) {
    if (columns[TILE_STRIDE - 1] - columns[0] == TILE_STRIDE - 1 &&
        rows[TILE_STRIDE - 1] - rows[0] == TILE_STRIDE - 1)
        return pyramid_read(&g->levels,
                            (trl_window){level, columns[0], rows[0], TILE_STRIDE, TILE_STRIDE},
                            cells, error);
    pyramid_cell *read = cells + TILE_CELLS;
    for (uint32_t start = 0, end; start < TILE_STRIDE; start = end) {
        end = end_of_run(columns, start);
        trl_window window = window_of_run(level, columns, rows, start, end);
        TRY(pyramid_read(&g->levels, window, read, error));
        for (uint32_t y = 0; y < TILE_STRIDE; y++)
            for (uint32_t x = start; x < end; x++)
                cells[y * TILE_STRIDE + x] =
                    read[(rows[y] - window.y) * window.width + columns[x] - window.x];
    }
    return TRL_OK;
}

static bool is_ready(const grid *g, uint32_t level, const uint32_t *columns, const uint32_t *rows) {
    bool ready = true;
    for (uint32_t start = 0, end; start < TILE_STRIDE; start = end) {
        end = end_of_run(columns, start);
        ready &= pyramid_is_ready(&g->levels, window_of_run(level, columns, rows, start, end));
    }
    return ready;
}

static trl_status fill_voids(grid_reader *reader, grid *g, grid_shape shape,
                             const uint32_t *columns, const uint32_t *rows, pyramid_cell *cells,
                             trl_error *error) {
    grid_reader above;
    reader_open(&above, reader->cache);
    above.is_impatient = reader->is_impatient;
    grid_shape coarser = {shape.level + 1, shape.merges};
    double height = ldexp(1, (int)shape.level);
    double width = grid_column_width(g, shape);
    for (size_t k = 0; k < TILE_CELLS; k++) {
        if (cells[k].cover > 0)
            continue;
        uint32_t column = columns[k % TILE_STRIDE], row = rows[k / TILE_STRIDE];
        grid_point centre = {(column + 0.5) * width, (row + 0.5) * height};
        double filled = shape.level < g->levels.top ? grid_value(&above, g, coarser, centre)
                                                    : -g->source.offset / g->source.scale;
        cells[k].mean = cells[k].low = cells[k].high = (float)filled;
    }
    return reader_close(&above, error);
}

#define BLOCK_SPAN (TILE_BLOCK + 2 * TILE_APRON)
_Static_assert(BLOCK_SPAN == 12 && TILE_BLOCK % 4 == 0, "blocks are read four cells at a time");

/* A tile's cells, field by field. */
typedef struct cell_planes {
    float low[TILE_CELLS], high[TILE_CELLS], cover[TILE_CELLS];
} cell_planes;

static float least_of(four x) {
    return MIN(MIN(x[0], x[1]), MIN(x[2], x[3]));
}
static float most_of(four x) {
    return -least_of(-x);
}

/* How far a block's extremes stand out from all the means around each. A cliff hides nothing. */
static float hidden_in(const float *means, const cell_planes *planes, size_t corner) {
    four hidden = four_of(0);
    for (size_t k = 0; k < (size_t)TILE_BLOCK * TILE_BLOCK; k += 4) {
        size_t at =
            corner + (k / TILE_BLOCK + TILE_APRON) * TILE_STRIDE + k % TILE_BLOCK + TILE_APRON;
        four low = four_of(INFINITY), high = -low;
        for (ptrdiff_t y = -1; y <= 1; y++)
            for (ptrdiff_t x = -1; x <= 1; x++) {
                four mean = four_load(means + at + y * TILE_STRIDE + x);
                low = four_min(low, mean), high = four_max(high, mean);
            }
        hidden = four_max(hidden, four_max(four_load(planes->high + at) - high,
                                           low - four_load(planes->low + at)));
    }
    return most_of(hidden);
}

/* The largest difference of differences, a step `first` and a step `second` apart, over `across` by
 * `down` cells. Each is raised by what its rounding may have taken. */
static inline float largest_twist(const float *means, size_t across, size_t down, size_t first,
                                  size_t second) {
    four largest = four_of(0);
    for (size_t y = 0; y < down; y++)
        for (size_t x = 0; x < across; x += 4) {
            const float *at = means + y * TILE_STRIDE + MIN(x, across - 4);
            four here = four_load(at + first) - four_load(at),
                 there = four_load(at + first + second) - four_load(at + second);
            largest = four_max(largest,
                               four_abs(there - here) + (four_abs(here) + four_abs(there)) * 2e-7f);
        }
    return most_of(largest);
}

/* Catmull-Rom's weights sum in size to at most 1.25, those of its slope to 1.5 first differences,
 * and those of its curvature to 3 second differences. */
static float bend_in(const float *means) {
    double straight =
        greater(largest_twist(means, BLOCK_SPAN - 2, BLOCK_SPAN, 1, 1),
                largest_twist(means, BLOCK_SPAN, BLOCK_SPAN - 2, TILE_STRIDE, TILE_STRIDE));
    return (float)(1.25 * 3 * straight +
                   1.5 * 1.5 *
                       largest_twist(means, BLOCK_SPAN - 1, BLOCK_SPAN - 1, 1, TILE_STRIDE));
}

static tile_block bound_block(const float *means, const cell_planes *planes, size_t corner,
                              bool coarse) {
    four low = four_of(INFINITY), high = -low, cover = low;
    for (size_t y = 0; y < BLOCK_SPAN; y++)
        for (size_t x = 0; x < BLOCK_SPAN; x += 4) {
            size_t at = corner + y * TILE_STRIDE + x;
            low = four_min(low, four_load(planes->low + at)),
            high = four_max(high, four_load(planes->high + at));
            cover = four_min(cover, four_load(planes->cover + at));
        }
    return (tile_block){least_of(low), most_of(high), coarse ? hidden_in(means, planes, corner) : 0,
                        coarse ? INFINITY : bend_in(means + corner), least_of(cover) < 1};
}

/* The second half of `cells` is scratch. */
static void store_heights(pyramid_cell *cells, uint32_t level, height_cells *to) {
    cell_planes *planes = (cell_planes *)(cells + TILE_CELLS);
    for (size_t k = 0; k < TILE_CELLS; k++) {
        to->values[k] = cells[k].mean;
        planes->low[k] = cells[k].low, planes->high[k] = cells[k].high,
        planes->cover[k] = cells[k].cover;
    }
    bool voids = false;
    for (size_t y = 0; y < TILE_BLOCKS; y++)
        for (size_t x = 0; x < TILE_BLOCKS; x++) {
            to->blocks[y][x] =
                bound_block(to->values, planes, (y * TILE_STRIDE + x) * TILE_BLOCK, level > 0);
            voids |= to->blocks[y][x].voids;
        }
    to->voids = false;
    for (size_t k = 0; k < TILE_CELLS && voids; k++) {
        to->cover[k] = byte_from_unit(cells[k].cover);
        to->voids |= to->cover[k] < 255;
    }
}

static void store_colours(const pyramid_cell *cells, colour_cells *to) {
    for (size_t k = 0; k < TILE_CELLS; k++) {
        float rgba[4] = {cells[k].mean, cells[k].low, cells[k].high, cells[k].cover};
        for (int c = 0; c < 4; c++)
            to->values[k][c] = (uint16_t)(MIN(rgba[c], 1) * 65535 + 0.5f);
    }
}

static tile *make_tile(grid_reader *reader, grid *g, uint64_t key, grid_shape shape, uint32_t x,
                       uint32_t y) {
    bool colour = g->levels.colour != NULL;
    size_t size = sizeof(tile) + (colour ? sizeof(colour_cells) : sizeof(height_cells));
    tile *made = host_resize(g->host, NULL, 1, size);
    pyramid_cell *cells = NEW_RAW(g->host, pyramid_cell, 2 * TILE_CELLS);
    uint32_t columns[TILE_STRIDE], rows[TILE_STRIDE];
    map_cells(x, grid_columns(g, shape), g->period ? grid_columns(g, shape) : 0, columns);
    map_cells(y, level_extent(g->source.height, shape.level), 0, rows);
    trl_status status;
    if (!made || !cells)
        status = FAIL_MEMORY(&reader->error);
    else if (reader->is_impatient && !shape.merges && !is_ready(g, shape.level, columns, rows))
        status = FAIL(&reader->error, STATUS_NOT_READY, "%s is not ready", g->source.name);
    else if (shape.merges)
        status = grid_gather_merged(g, shape, columns, rows, cells, &reader->error);
    else
        status = gather(g, shape.level, columns, rows, cells, &reader->error);
    if (status == TRL_OK && !colour)
        status = fill_voids(reader, g, shape, columns, rows, cells, &reader->error);
    tile *held = NULL;
    if (status == TRL_OK) {
        *made = (tile){.key = key, .size = size};
        if (colour)
            store_colours(cells, (void *)made->cells);
        else
            store_heights(cells, shape.level, (void *)made->cells);
        held = tile_cache_add(reader->cache, made);
        if (!held)
            (void)FAIL_MEMORY(&reader->error);
    } else {
        host_free(g->host, made);
    }
    host_free(g->host, cells);
    return held;
}

/* A tile's column and row take 23 bits each. Each merge frees one more of the column's, so the
 * highest that is set can count them. */
static uint64_t tile_key(const grid *g, grid_shape shape, uint32_t x, uint32_t y) {
    uint64_t key = (uint64_t)g->number << 52 | (uint64_t)shape.level << 47 | (uint64_t)y << 23 | x;
    if (shape.merges)
        key |= UINT64_C(1) << 46 | UINT64_C(1) << (GRID_MAX_MERGES - shape.merges);
    return key;
}

const void *grid_tile(grid_reader *reader, grid *g, grid_shape shape, uint32_t x, uint32_t y) {
    uint64_t key = tile_key(g, shape, x, y);
    uint32_t group = g->number + shape.level * 3 + shape.merges + (x >> 1) + (y >> 1) * 2;
    tile **held = &reader->held[((x & 1) + 2 * (y & 1) + 4 * group) % READER_TILES];
    if (*held && (*held)->key == key)
        return (*held)->cells;
    if (reader_failed(reader))
        return NULL;
    if (*held)
        tile_cache_let_go(reader->cache, *held);
    *held = tile_cache_hold(reader->cache, key);
    if (!*held)
        *held = make_tile(reader, g, key, shape, x, y);
    return *held ? (*held)->cells : NULL;
}
