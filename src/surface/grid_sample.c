/* Values between a grid's cells. */
#include "surface/grid.h"

#include "base/four.h"

/* The 4 by 4 cells around a point. */
typedef struct footprint {
    const void *cells; /* of its tile, or NULL */
    size_t first;      /* the index of the top left one */
    double x, y;       /* from the centre of the second toward the third */
} footprint;

static inline footprint footprint_at(grid_reader *reader, grid *g, grid_shape shape, grid_point p) {
    double width = grid_width(g);
    double row_scale = 1.0 / (1u << shape.level);
    double column_scale = shape.merges ? grid_columns(g, shape) / width : row_scale;
    double u = g->period ? p.u - width * floor(p.u / width) : p.u;
    u = clamp(u, 0, width - 1e-7) * column_scale + 0.5;
    double v = clamp(p.v, 0, g->source.height - 1e-7) * row_scale + 0.5;
    uint32_t x = (uint32_t)u, y = (uint32_t)v, tile_x = (uint32_t)(u - 0.5) / TILE_SIDE,
             tile_y = (uint32_t)(v - 0.5) / TILE_SIDE;
    return (footprint){grid_tile(reader, g, shape, tile_x, tile_y),
                       (size_t)(y - tile_y * TILE_SIDE) * TILE_STRIDE + (x - tile_x * TILE_SIDE),
                       u - x, v - y};
}

/* The two shapes that a detail lies between. */
typedef struct shape_pair {
    grid_shape fine, coarse;
    double coarse_share;
} shape_pair;

static inline shape_pair shapes_of(grid_detail detail) {
    uint32_t merges = (uint32_t)detail.merges;
    return (shape_pair){{detail.level, merges}, {detail.level, merges + 1}, detail.merges - merges};
}

typedef double shape_sampler(grid_reader *reader, grid *g, grid_shape shape, grid_point p);

static inline double blend_shapes(shape_sampler *sample, grid_reader *reader, grid *g,
                                  grid_detail detail, grid_point p) {
    shape_pair shapes = shapes_of(detail);
    double value = sample(reader, g, shapes.fine, p);
    if (shapes.coarse_share == 0)
        return value;
    return mix(value, sample(reader, g, shapes.coarse, p), shapes.coarse_share);
}

/* Written in differences, so that level ground comes out exactly level. */
static inline double cubic(double a, double b, double c, double d, double t) {
    a -= b, c -= b, d -= b;
    return b + 0.5 * t * (c - a + t * (2 * a + 4 * c - d + t * (d - a - 3 * c)));
}

static double cubic_at(grid_reader *reader, grid *g, grid_shape shape, grid_point p) {
    footprint f = footprint_at(reader, g, shape, p);
    if (!f.cells)
        return 0;
    const float *v = ((const height_cells *)f.cells)->values + f.first;
    double rows[4];
    for (int k = 0; k < 4; k++, v += TILE_STRIDE)
        rows[k] = cubic(v[0], v[1], v[2], v[3], f.x);
    return cubic(rows[0], rows[1], rows[2], rows[3], f.y);
}

double grid_cell_height(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    uint32_t x = (uint32_t)p.u >> level;
    uint32_t y = (uint32_t)p.v >> level;
    const height_cells *cells =
        grid_tile(reader, g, (grid_shape){level, 0}, x / TILE_SIDE, y / TILE_SIDE);
    if (!cells)
        return 0;
    size_t index = (y % TILE_SIDE + TILE_APRON) * TILE_STRIDE + x % TILE_SIDE + TILE_APRON;
    return cells->values[index] * g->source.scale + g->source.offset;
}

double grid_value(grid_reader *reader, grid *g, grid_shape shape, grid_point p) {
    footprint f = footprint_at(reader, g, shape, p);
    if (!f.cells)
        return 0;
    const float *v = ((const height_cells *)f.cells)->values + f.first + TILE_STRIDE + 1;
    return mix(mix(v[0], v[1], f.x), mix(v[TILE_STRIDE], v[TILE_STRIDE + 1], f.x), f.y);
}

double grid_pole_value(grid_reader *reader, grid *g, uint32_t level, int end) {
    double value = 0;
    for (int k = 0; k < POLE_PLACES; k++)
        value +=
            grid_value(reader, g, (grid_shape){level, 0}, grid_pole_place(g, end, k)) / POLE_PLACES;
    return value;
}

double grid_height(grid_reader *reader, grid *g, grid_detail detail, grid_point p) {
    double value = blend_shapes(cubic_at, reader, g, detail, p);
    for (int end = 0; end < 2 && g->period; end++) {
        double away = fabs(p.v - g->pole_row[end]) / (1u << detail.level);
        if (g->at_pole[end] && away < POLE_BLEND)
            value = mix(grid_pole_value(reader, g, detail.level, end), value,
                        smoothstep(0, POLE_BLEND, away));
    }
    return value * g->source.scale + g->source.offset;
}

static inline four cubic_weights(float t) {
    return (four){0, 1, 0, 0} +
           t * ((four){-0.5f, 0, 0.5f, 0} +
                t * ((four){1, -2.5f, 2, -0.5f} + t * (four){-0.5f, 1.5f, -1.5f, 0.5f}));
}

/* `x` and `y` count cells from the centre of the second in the tile's apron. */
static inline double cubic_in_float(const float *values, double x, double y) {
    int column = (int)x, row = (int)y;
    const float *v = values + (ptrdiff_t)row * TILE_STRIDE + column, base = v[TILE_STRIDE + 1];
    four down = cubic_weights((float)(y - row)), sum = (four_load(v) - base) * down[0];
    for (ptrdiff_t k = 1; k < 4; k++)
        sum += (four_load(v + k * TILE_STRIDE) - base) * down[k];
    sum *= cubic_weights((float)(x - column));
    return (double)base + ((sum[0] + sum[2]) + (sum[1] + sum[3]));
}

void grid_heights(grid_reader *reader, grid *g, uint32_t level, double spacing, size_t count,
                  const grid_point *points, double *heights) {
    double scale = 1.0 / (1u << level), rim = 1u << level, unit = g->source.scale,
           offset = g->source.offset;
    /* The rim has the wrap, the poles and the clamping. */
    grid_point last = {(g->period ? g->period : g->source.width) - rim, g->source.height - rim};
    bool quick = spacing * 64 > g->cell_size;
    for (size_t k = 0; k < count;) {
        grid_point p = points[k];
        if (!(quick && p.u >= rim && p.v >= rim && p.u < last.u && p.v < last.v)) {
            heights[k++] = grid_height(reader, g, (grid_detail){level, 0}, p);
            continue;
        }
        uint32_t x = (uint32_t)(p.u * scale) / TILE_SIDE, y = (uint32_t)(p.v * scale) / TILE_SIDE;
        const height_cells *cells = grid_tile(reader, g, (grid_shape){level, 0}, x, y);
        if (!cells) {
            heights[k++] = 0;
            continue;
        }
        double side = TILE_SIDE * rim, left = x * TILE_SIDE - 0.5, top = y * TILE_SIDE - 0.5;
        grid_point low = {greater(x * side, rim), greater(y * side, rim)},
                   high = {lesser((x + 1) * side, last.u), lesser((y + 1) * side, last.v)};
        for (; k < count && points[k].u >= low.u && points[k].v >= low.v && points[k].u < high.u &&
               points[k].v < high.v;
             k++)
            heights[k] = cubic_in_float(cells->values, points[k].u * scale - left,
                                        points[k].v * scale - top) *
                             unit +
                         offset;
    }
}

static double spline(double a, double b, double c, double d, double t) {
    return (a + 4 * b + c +
            t * (3 * (c - a) + t * (3 * (a - 2 * b + c) + t * (d - a + 3 * (b - c))))) /
           6;
}

static double cover_at(grid_reader *reader, grid *g, grid_shape shape, grid_point p) {
    footprint f = footprint_at(reader, g, shape, p);
    const height_cells *cells = f.cells;
    if (!cells || !cells->voids)
        return 1;
    const uint8_t *c = cells->cover + f.first;
    double rows[4];
    for (int k = 0; k < 4; k++, c += TILE_STRIDE)
        rows[k] = spline(c[0], c[1], c[2], c[3], f.x);
    return spline(rows[0], rows[1], rows[2], rows[3], f.y) / 255;
}

double grid_cover(grid_reader *reader, grid *g, grid_detail detail, grid_point p) {
    return blend_shapes(cover_at, reader, g, detail, p);
}

double grid_mask(grid_reader *reader, grid *g, grid_detail detail, grid_point p) {
    if (!(grid_inset(g, p) >= 0))
        return 0;
    double stored = blend_shapes(grid_value, reader, g, detail, p);
    double value = clamp(stored * g->source.scale + g->source.offset, 0, 1);
    double cover = grid_cover(reader, g, detail, p);
    return value * (detail.level ? cover : smoothstep(0.45, 0.55, cover));
}

static void colour_at(grid_reader *reader, grid *g, grid_shape shape, grid_point p, float rgba[4]) {
    footprint f = footprint_at(reader, g, shape, p);
    const colour_cells *cells = f.cells;
    for (int c = 0; c < 4; c++) {
        rgba[c] = 0;
        if (!cells)
            continue;
        const uint16_t(*v)[4] = cells->values + f.first + TILE_STRIDE + 1;
        rgba[c] = (float)(mix(mix(v[0][c], v[1][c], f.x),
                              mix(v[TILE_STRIDE][c], v[TILE_STRIDE + 1][c], f.x), f.y) *
                          (1.0 / 65535));
    }
}

void grid_colour(grid_reader *reader, grid *g, grid_detail detail, grid_point p, float rgba[4]) {
    shape_pair shapes = shapes_of(detail);
    colour_at(reader, g, shapes.fine, p, rgba);
    if (shapes.coarse_share == 0)
        return;
    float coarse[4];
    colour_at(reader, g, shapes.coarse, p, coarse);
    for (int c = 0; c < 4; c++)
        rgba[c] = (float)mix(rgba[c], coarse[c], shapes.coarse_share);
}
