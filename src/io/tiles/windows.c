/* From tiles to the windows of a source. Where a tile is missing, its parent is enlarged. */
#include "base/maths.h"
#include "io/tiles/tiles.h"

#include <string.h>

/* The part of a window that lies in one tile. */
typedef struct piece {
    tile_address at;
    trl_window window;
    uint32_t x, y; /* of its corner, in the tile */
} piece;

static piece piece_at(const tile_map *m, const trl_window *whole, uint32_t x, uint32_t y) {
    uint64_t column = (m->corner[0] >> whole->level) + x;
    uint64_t row = (m->corner[1] >> whole->level) + y;
    piece p = {
        .at = {m->zoom - whole->level, (uint32_t)(column / m->side), (uint32_t)(row / m->side)},
        .x = (uint32_t)(column % m->side),
        .y = (uint32_t)(row % m->side)};
    p.window = (trl_window){whole->level, x, y, MIN(m->side - p.x, whole->x + whole->width - x),
                            MIN(m->side - p.y, whole->y + whole->height - y)};
    return p;
}

/* Start with a piece that is zeroed. False after the last. */
static bool next_piece(const tile_map *m, const trl_window *whole, piece *p) {
    uint32_t x = p->window.width ? p->window.x + p->window.width : whole->x;
    uint32_t y = p->window.width ? p->window.y : whole->y;
    if (x == whole->x + whole->width) {
        x = whole->x;
        y += p->window.height;
    }
    if (y == whole->y + whole->height)
        return false;
    *p = piece_at(m, whole, x, y);
    return true;
}

/* The cells of the next level that are around a window's. */
static trl_window parent_window(const tile_map *m, const trl_window *w) {
    uint32_t level = w->level + 1;
    uint32_t x = (MAX(w->x, 1) - 1) / 2;
    uint32_t y = (MAX(w->y, 1) - 1) / 2;
    return (trl_window){level, x, y, MIN((w->x + w->width) / 2 + 1, m->source.width >> level) - x,
                        MIN((w->y + w->height) / 2 + 1, m->source.height >> level) - y};
}

static void cell_of_pixel(const tile_map *m, const trl_image *image, size_t x, size_t y,
                          uint8_t *to) {
    memcpy(to, image->pixels + CELL_BYTES * (y * image->width + x), CELL_BYTES);
    if (m->encoding) {
        float height = height_in_colour(m->encoding, to);
        memcpy(to, &height, sizeof height);
    }
}

static void copy_pixels(const tile_map *m, const trl_image *image, const piece *p, uint8_t *to,
                        size_t stride) {
    for (size_t y = 0; y < p->window.height; y++)
        for (size_t x = 0; x < p->window.width; x++)
            cell_of_pixel(m, image, p->x + x, p->y + y, to + y * stride + CELL_BYTES * x);
}

/* Of four cells. It is a void if the first is, and other voids do not count. */
static void blend_cells(const tile_map *m, const uint8_t *const around[4], const float weights[4],
                        uint8_t *to) {
    float sums[3] = {0};
    float total = 0;
    memcpy(to, around[0], CELL_BYTES);
    for (int k = 0; k < 4; k++) {
        float height;
        memcpy(&height, around[k], sizeof height);
        if (m->encoding ? isnan(height) : !around[k][ALPHA]) {
            if (k == 0)
                return;
            continue;
        }
        for (int c = 0; c < 3; c++)
            sums[c] += weights[k] * (m->encoding ? height : (float)around[k][c]);
        total += weights[k];
    }
    for (int c = 0; c < 3; c++) {
        sums[c] /= total;
        if (!m->encoding)
            to[c] = (uint8_t)(sums[c] + 0.5f);
    }
    if (m->encoding)
        memcpy(to, sums, CELL_BYTES);
}

static void halve_pixels(const tile_map *m, const trl_image *image, const piece *p, uint8_t *to,
                         size_t stride) {
    for (size_t y = 0; y < p->window.height; y++)
        for (size_t x = 0; x < p->window.width; x++) {
            uint8_t cells[4][CELL_BYTES];
            for (size_t k = 0; k < 4; k++)
                cell_of_pixel(m, image, 2 * (p->x + x) + k % 2, 2 * (p->y + y) + k / 2, cells[k]);
            blend_cells(m, (const uint8_t *[]){cells[0], cells[1], cells[2], cells[3]},
                        (float[]){1, 1, 1, 1}, to + y * stride + CELL_BYTES * x);
        }
}

/* The two cells of a parent's row or column that are around a child's, the nearer first. */
static void parents_of(uint32_t child, uint32_t first, uint32_t count, size_t parents[2]) {
    parents[0] = child / 2 - first;
    parents[1] = child % 2 ? MIN(parents[0] + 1, count - 1) : MAX(parents[0], 1) - 1;
}

static trl_status enlarge_parent(tile_map *m, const trl_window *w, uint8_t *to, size_t stride,
                                 trl_error *error) {
    trl_window parent = parent_window(m, w);
    uint8_t *cells = NEW_RAW(&m->host, uint8_t, CELL_BYTES * window_cells(&parent));
    trl_status status = cells ? tiles_read(m, &parent, cells, error) : FAIL_MEMORY(error);
    for (uint32_t y = 0; y < w->height && status == TRL_OK; y++)
        for (uint32_t x = 0; x < w->width; x++) {
            size_t columns[2];
            size_t rows[2];
            parents_of(w->x + x, parent.x, parent.width, columns);
            parents_of(w->y + y, parent.y, parent.height, rows);
            const uint8_t *around[4];
            for (int k = 0; k < 4; k++)
                around[k] = cells + CELL_BYTES * (rows[k / 2] * parent.width + columns[k % 2]);
            blend_cells(m, around, (float[]){9, 3, 3, 1}, to + y * stride + (size_t)CELL_BYTES * x);
        }
    host_free(&m->host, cells);
    return status;
}

static void fill_with_voids(const tile_map *m, const trl_window *w, uint8_t *to, size_t stride) {
    const float none = m->encoding ? NAN : 0;
    for (size_t y = 0; y < w->height; y++)
        for (size_t x = 0; x < w->width; x++)
            memcpy(to + y * stride + CELL_BYTES * x, &none, sizeof none);
}

static bool has_side(const trl_image *image, uint32_t side) {
    return image->width == side && image->height == side;
}

/* Tiles may turn out twice as large as was assumed. A parent then has all that a child would. */
static trl_status read_from_parent(tile_map *m, const piece *p, uint8_t *to, size_t stride,
                                   trl_error *error) {
    shelved_tile *tile;
    TRY(shelf_hold(&m->tiles, (tile_address){p->at.z - 1, p->at.x / 2, p->at.y / 2}, &tile, error));
    piece quarter = {p->at, p->window, p->x + p->at.x % 2 * m->side, p->y + p->at.y % 2 * m->side};
    bool is_double = has_side(&tile->image, 2 * m->side);
    if (is_double)
        copy_pixels(m, &tile->image, &quarter, to, stride);
    shelf_let_go(&m->tiles, tile);
    return is_double ? TRL_OK : enlarge_parent(m, &p->window, to, stride, error);
}

static trl_status read_piece(tile_map *m, const piece *p, uint8_t *to, size_t stride,
                             trl_error *error) {
    shelved_tile *tile;
    TRY(shelf_hold(&m->tiles, p->at, &tile, error));
    trl_image image = tile->image;
    trl_status status = TRL_OK;
    if (has_side(&image, m->side))
        copy_pixels(m, &image, p, to, stride);
    else if (has_side(&image, 2 * m->side))
        halve_pixels(m, &image, p, to, stride);
    else if (image.pixels)
        status = FAIL(error, TRL_ERROR_FORMAT,
                      "tile %u/%u/%u: it has %u by %u pixels, and \"tile_size\" is %u", p->at.z,
                      p->at.x, p->at.y, image.width, image.height, m->side);
    shelf_let_go(&m->tiles, tile);
    if (image.pixels)
        return status;
    if (p->window.level < m->source.levels)
        return read_from_parent(m, p, to, stride, error);
    fill_with_voids(m, &p->window, to, stride);
    return TRL_OK;
}

trl_status tiles_read(void *user, const trl_window *window, void *cells, trl_error *error) {
    tile_map *m = user;
    size_t stride = (size_t)CELL_BYTES * window->width;
    /* They are then fetched side by side. */
    for (piece p = {0}; m->store.is_remote && next_piece(m, window, &p);)
        shelf_order(&m->tiles, p.at);
    for (piece p = {0}; next_piece(m, window, &p);) {
        size_t start =
            (p.window.y - window->y) * stride + (size_t)CELL_BYTES * (p.window.x - window->x);
        TRY(read_piece(m, &p, (uint8_t *)cells + start, stride, error));
    }
    return TRL_OK;
}

bool tiles_are_ready(void *user, const trl_window *window) {
    tile_map *m = user;
    bool are_ready = true;
    for (piece p = {0}; next_piece(m, window, &p);) {
        tile_news news = shelf_order(&m->tiles, p.at);
        if (news == TILE_IS_ABSENT && window->level < m->source.levels) {
            trl_window parent = parent_window(m, &p.window);
            are_ready &= tiles_are_ready(m, &parent);
        }
        are_ready &= news != TILE_IS_COMING;
    }
    return are_ready;
}

trl_status tiles_locate(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                        trl_error *error) {
    (void)error;
    const tile_map *m = user;
    double pixels = ldexp(m->side, (int)m->zoom);
    double half_width = m->source.width / 2.0;
    for (size_t k = 0; k < count; k++) {
        double point[2];
        map_point_of(at[k], point);
        cells[k][0] =
            half_width + remainder(point[0] * pixels - (double)m->corner[0] - half_width, pixels);
        cells[k][1] = point[1] * pixels - (double)m->corner[1];
    }
    return TRL_OK;
}
