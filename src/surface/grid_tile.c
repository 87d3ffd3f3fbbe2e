/* Making a grid's tiles: cells with an apron, voids filled from the level above, and bounds. */
#include "surface/grid.h"

#include <string.h>

void reader_open(grid_reader *reader, tile_cache *cache) {
    reader->cache = cache;
    memset(reader->held, 0, sizeof reader->held);
    reader->error.status = TRL_OK;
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

/* `cells` has room for two tiles; the second half is scratch. */
static trl_status gather(grid *g, uint32_t level, const uint32_t *columns, const uint32_t *rows,
                         pyramid_cell *cells, trl_error *error) {
    pyramid_cell *read = cells + TILE_CELLS;
    for (uint32_t start = 0, end; start < TILE_STRIDE; start = end) {
        for (end = start + 1; end < TILE_STRIDE && columns[end] - columns[end - 1] <= 1;)
            end++;
        trl_window window = {level, columns[start], rows[0], columns[end - 1] - columns[start] + 1,
                             rows[TILE_STRIDE - 1] - rows[0] + 1};
        TRY(pyramid_read(&g->levels, window, read, error));
        for (uint32_t y = 0; y < TILE_STRIDE; y++)
            for (uint32_t x = start; x < end; x++)
                cells[y * TILE_STRIDE + x] =
                    read[(rows[y] - window.y) * window.width + columns[x] - window.x];
    }
    return TRL_OK;
}

static trl_status fill_voids(tile_cache *cache, grid *g, uint32_t level, const uint32_t *columns,
                             const uint32_t *rows, pyramid_cell *cells, trl_error *error) {
    grid_reader above;
    reader_open(&above, cache);
    double size = ldexp(1, (int)level);
    for (size_t k = 0; k < TILE_CELLS; k++) {
        if (cells[k].cover > 0)
            continue;
        uint32_t column = columns[k % TILE_STRIDE], row = rows[k / TILE_STRIDE];
        grid_point centre = {(column + 0.5) * size, (row + 0.5) * size};
        double filled = level < g->levels.top ? grid_value(&above, g, level + 1, centre)
                                              : -g->source.offset / g->source.scale;
        cells[k].mean = cells[k].low = cells[k].high = (float)filled;
    }
    return reader_close(&above, error);
}

/* How far a cell's extremes stand out from all the means around it. A cliff hides nothing. */
static float hidden_in(const pyramid_cell *cell) {
    float low = INFINITY, high = -INFINITY;
    for (ptrdiff_t y = -1; y <= 1; y++)
        for (ptrdiff_t x = -1; x <= 1; x++) {
            float mean = cell[y * TILE_STRIDE + x].mean;
            low = MIN(low, mean), high = MAX(high, mean);
        }
    return MAX(cell->high - high, low - cell->low);
}

/* Catmull-Rom's weights sum in size to at most 1.25, those of its slope to 1.5 first differences,
 * and those of its curvature to 3 second differences. */
static float bend_in(const pyramid_cell *corner) {
    double straight = 0, twisted = 0;
    for (size_t line = 0, last = TILE_BLOCK + 2 * TILE_APRON - 1; line <= last; line++)
        for (size_t k = 0; k < last; k++) {
            const pyramid_cell *a = corner + line * TILE_STRIDE + k,
                               *b = corner + k * TILE_STRIDE + line;
            if (k)
                straight = greater(straight, greater(fabs(a[-1].mean - 2.0 * a->mean + a[1].mean),
                                                     fabs(b[-TILE_STRIDE].mean - 2.0 * b->mean +
                                                          b[TILE_STRIDE].mean)));
            if (line < last)
                twisted = greater(twisted, fabs((double)a->mean - a[1].mean - a[TILE_STRIDE].mean +
                                                a[TILE_STRIDE + 1].mean));
        }
    return (float)(1.25 * 3 * straight + 1.5 * 1.5 * twisted);
}

static tile_block bound_block(const pyramid_cell *corner, bool coarse) {
    tile_block block = {INFINITY, -INFINITY, 0, coarse ? INFINITY : bend_in(corner), false};
    for (size_t y = 0; y < TILE_BLOCK + 2 * TILE_APRON; y++)
        for (size_t x = 0; x < TILE_BLOCK + 2 * TILE_APRON; x++) {
            const pyramid_cell *cell = corner + y * TILE_STRIDE + x;
            block.low = MIN(block.low, cell->low), block.high = MAX(block.high, cell->high);
            block.voids |= cell->cover < 1;
            if (coarse && x - TILE_APRON < TILE_BLOCK && y - TILE_APRON < TILE_BLOCK) {
                float hidden = hidden_in(cell);
                block.hidden = MAX(block.hidden, hidden);
            }
        }
    return block;
}

static void store_heights(const pyramid_cell *cells, uint32_t level, height_cells *to) {
    to->voids = false;
    for (size_t k = 0; k < TILE_CELLS; k++) {
        to->values[k] = cells[k].mean;
        to->cover[k] = byte_from_unit(cells[k].cover);
        to->voids |= to->cover[k] < 255;
    }
    for (size_t y = 0; y < TILE_BLOCKS; y++)
        for (size_t x = 0; x < TILE_BLOCKS; x++)
            to->blocks[y][x] = bound_block(cells + (y * TILE_STRIDE + x) * TILE_BLOCK, level > 0);
}

static void store_colours(const pyramid_cell *cells, colour_cells *to) {
    for (size_t k = 0; k < TILE_CELLS; k++) {
        float rgba[4] = {cells[k].mean, cells[k].low, cells[k].high, cells[k].cover};
        for (int c = 0; c < 4; c++)
            to->values[k][c] = (uint16_t)(MIN(rgba[c], 1) * 65535 + 0.5f);
    }
}

static tile *make_tile(grid_reader *reader, grid *g, uint64_t key, uint32_t level, uint32_t x,
                       uint32_t y) {
    bool colour = g->levels.colour != NULL;
    size_t size = sizeof(tile) + (colour ? sizeof(colour_cells) : sizeof(height_cells));
    tile *made = host_resize(g->host, NULL, 1, size);
    pyramid_cell *cells = NEW(g->host, pyramid_cell, 2 * TILE_CELLS);
    uint32_t columns[TILE_STRIDE], rows[TILE_STRIDE];
    map_cells(x, level_extent(g->source.width, level),
              g->period ? level_extent(g->period, level) : 0, columns);
    map_cells(y, level_extent(g->source.height, level), 0, rows);
    trl_status status = made && cells ? gather(g, level, columns, rows, cells, &reader->error)
                                      : FAIL_MEMORY(&reader->error);
    if (status == TRL_OK && !colour)
        status = fill_voids(reader->cache, g, level, columns, rows, cells, &reader->error);
    tile *held = NULL;
    if (status == TRL_OK) {
        *made = (tile){.key = key, .size = size};
        if (colour)
            store_colours(cells, (void *)made->cells);
        else
            store_heights(cells, level, (void *)made->cells);
        held = tile_cache_add(reader->cache, made);
        if (!held)
            (void)FAIL_MEMORY(&reader->error);
    } else {
        host_free(g->host, made);
    }
    host_free(g->host, cells);
    return held;
}

const void *grid_tile(grid_reader *reader, grid *g, uint32_t level, uint32_t x, uint32_t y) {
    uint64_t key = (uint64_t)g->number << 52 | (uint64_t)level << 47 | (uint64_t)y << 23 | x;
    tile **held = &reader->held[((x & 1) + 2 * (y & 1) +
                                 4 * (g->number + level * 3 + (x >> 1) + (y >> 1) * 2)) %
                                READER_TILES];
    if (*held && (*held)->key == key)
        return (*held)->cells;
    if (reader_failed(reader))
        return NULL;
    if (*held)
        tile_cache_let_go(reader->cache, *held);
    *held = tile_cache_hold(reader->cache, key);
    if (!*held)
        *held = make_tile(reader, g, key, level, x, y);
    return *held ? (*held)->cells : NULL;
}
