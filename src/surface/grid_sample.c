/* Values between a grid's cells, and bounds on them. */
#include "surface/grid.h"

#include "base/four.h"

/* The 4 by 4 cells around a point. */
typedef struct footprint {
    const void *cells; /* of its tile, or NULL */
    size_t first;      /* the index of the top left one */
    double x, y;       /* from the centre of the second toward the third */
} footprint;

static inline footprint footprint_at(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    double scale = 1.0 / (1u << level), width = g->period ? g->period : g->source.width;
    double u = g->period ? p.u - width * floor(p.u / width) : p.u;
    u = clamp(u, 0, width - 1e-7) * scale + 0.5;
    double v = clamp(p.v, 0, g->source.height - 1e-7) * scale + 0.5;
    uint32_t x = (uint32_t)u, y = (uint32_t)v, tile_x = (uint32_t)(u - 0.5) / TILE_SIDE,
             tile_y = (uint32_t)(v - 0.5) / TILE_SIDE;
    return (footprint){grid_tile(reader, g, level, tile_x, tile_y),
                       (size_t)(y - tile_y * TILE_SIDE) * TILE_STRIDE + (x - tile_x * TILE_SIDE),
                       u - x, v - y};
}

/* Written in differences, so that level ground comes out exactly level. */
static inline double cubic(double a, double b, double c, double d, double t) {
    a -= b, c -= b, d -= b;
    return b + 0.5 * t * (c - a + t * (2 * a + 4 * c - d + t * (d - a - 3 * c)));
}

static double cubic_at(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    footprint f = footprint_at(reader, g, level, p);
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
    const height_cells *cells = grid_tile(reader, g, level, x / TILE_SIDE, y / TILE_SIDE);
    if (!cells)
        return 0;
    size_t index = (y % TILE_SIDE + TILE_APRON) * TILE_STRIDE + x % TILE_SIDE + TILE_APRON;
    return cells->values[index] * g->source.scale + g->source.offset;
}

double grid_value(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    footprint f = footprint_at(reader, g, level, p);
    if (!f.cells)
        return 0;
    const float *v = ((const height_cells *)f.cells)->values + f.first + TILE_STRIDE + 1;
    return mix(mix(v[0], v[1], f.x), mix(v[TILE_STRIDE], v[TILE_STRIDE + 1], f.x), f.y);
}

double grid_height(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    double value = cubic_at(reader, g, level, p);
    /* All longitudes meet at a pole, so its last half cell blends to one height. */
    for (int end = 0; end < 2 && g->period; end++) {
        double away = fabs(p.v - g->pole_row[end]) / (1u << level);
        if (!g->at_pole[end] || away >= 0.5)
            continue;
        double pole = 0;
        for (int k = 0; k < 4; k++)
            pole += grid_value(reader, g, level,
                               (grid_point){g->period * (k / 4.0), g->pole_row[end]}) /
                    4;
        value = mix(pole, value, smoothstep(0, 0.5, away));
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
            heights[k++] = grid_height(reader, g, level, p);
            continue;
        }
        uint32_t x = (uint32_t)(p.u * scale) / TILE_SIDE, y = (uint32_t)(p.v * scale) / TILE_SIDE;
        const height_cells *cells = grid_tile(reader, g, level, x, y);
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

double grid_cover(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    footprint f = footprint_at(reader, g, level, p);
    const height_cells *cells = f.cells;
    if (!cells || !cells->voids)
        return 1;
    const uint8_t *c = cells->cover + f.first;
    double rows[4];
    for (int k = 0; k < 4; k++, c += TILE_STRIDE)
        rows[k] = spline(c[0], c[1], c[2], c[3], f.x);
    return spline(rows[0], rows[1], rows[2], rows[3], f.y) / 255;
}

double grid_mask(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    if (!(grid_inset(g, p) >= 0))
        return 0;
    double value =
               clamp(grid_value(reader, g, level, p) * g->source.scale + g->source.offset, 0, 1),
           cover = grid_cover(reader, g, level, p);
    return value * (level ? cover : smoothstep(0.45, 0.55, cover));
}

void grid_colour(grid_reader *reader, grid *g, uint32_t level, grid_point p, float rgba[4]) {
    footprint f = footprint_at(reader, g, level, p);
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

typedef struct cell_box {
    grid_point centre, half;
} cell_box;

static cell_box box_around(grid_reader *reader, const grid *g, disc area) {
    cell_box all = {{g->source.width / 2.0, g->source.height / 2.0}, {INFINITY, INFINITY}}, around;
    grid_locate(reader, g, 1, &area.centre, &around.centre);
    const trl_source *s = &g->source;
    if (s->locate) {
        if (area.radius > g->extent.radius * 0.25)
            return all;
        basis axes = site_axes(&g->body, area.centre);
        vector rim[2] = {site_through(&g->body, add_scaled(area.centre, axes.x, area.radius)),
                         site_through(&g->body, add_scaled(area.centre, axes.y, area.radius))};
        grid_point p[2], c = around.centre;
        grid_locate(reader, g, 2, rim, p);
        for (int k = 0; k < 2 && g->period; k++)
            p[k].u = c.u + remainder(p[k].u - c.u, g->period);
        around.half = (grid_point){1.2 * sqrt(square(p[0].u - c.u) + square(p[1].u - c.u)),
                                   1.2 * sqrt(square(p[0].v - c.v) + square(p[1].v - c.v))};
        return isnan(around.half.u) ? all : around;
    }
    grid_point half = {area.radius, area.radius};
    if (!body_is_flat(&g->body)) {
        double angle = area.radius / g->body.radius,
               from_axis = site_axes(&g->body, area.centre).y.z;
        if (angle > 0.5)
            return all;
        half = (grid_point){angle < from_axis * 0.8 ? 1.2 * angle / from_axis / DEGREE : INFINITY,
                            1.02 * angle / DEGREE};
    }
    around.half = (grid_point){half.u / fabs(s->step[0]), half.v / fabs(s->step[1])};
    /* A grid that nearly wraps may be touched at both ends. */
    if (!g->period && !body_is_flat(&g->body) && fabs(s->step[0]) * s->width + 2 * half.u > 359)
        around.half.u = INFINITY;
    return around;
}

static void include_blocks(grid_reader *reader, grid *g, uint32_t level, grid_point low,
                           grid_point high, tile_block *sum) {
    double size = ldexp(TILE_BLOCK, (int)level),
           last_u = (g->period ? g->period : g->source.width) - 0.5,
           last_v = g->source.height - 0.5;
    for (uint32_t y = (uint32_t)(clamp(low.v, 0, last_v) / size);
         y <= (uint32_t)(clamp(high.v, 0, last_v) / size); y++)
        for (uint32_t x = (uint32_t)(clamp(low.u, 0, last_u) / size);
             x <= (uint32_t)(clamp(high.u, 0, last_u) / size); x++) {
            const height_cells *cells =
                grid_tile(reader, g, level, x / TILE_BLOCKS, y / TILE_BLOCKS);
            if (!cells)
                return;
            const tile_block *b = &cells->blocks[y % TILE_BLOCKS][x % TILE_BLOCKS];
            *sum = (tile_block){MIN(sum->low, b->low), MAX(sum->high, b->high),
                                MAX(sum->hidden, b->hidden), MAX(sum->bend, b->bend),
                                sum->voids || b->voids};
        }
}

/* A bound on how far a straight line along the ground turns among the cells, in radians a cell. */
static double turn_per_cell(const grid *g, disc area) {
    /* Nothing is known of a projection but that it is smooth across its grid. */
    if (g->source.locate)
        return 4 * g->cell_size / g->extent.radius;
    if (body_is_flat(&g->body))
        return 0;
    return 2 * g->cell_size /
           greater(1e-9, g->body.radius * site_axes(&g->body, area.centre).y.z - area.radius);
}

grid_range grid_bounds(grid_reader *reader, grid *g, disc area, uint32_t level, bool over_others) {
    grid_range range = {0};
    if (!discs_touch(g->extent, area))
        return range;
    cell_box b = box_around(reader, g, area);
    range.cells = 2 * greater(b.half.u, b.half.v);
    /* Voids let what is below show from as far as this. */
    double extra = over_others ? 10 : 0;
    grid_point low = {b.centre.u - b.half.u - extra, b.centre.v - b.half.v - extra};
    grid_point high = {b.centre.u + b.half.u + extra, b.centre.v + b.half.v + extra};
    if (high.v < -1 || low.v > g->source.height + 1.0 ||
        (!g->period && (high.u < -1 || low.u > g->source.width + 1.0)))
        return range;
    range.touches = true;
    for (int end = 0; end < 2; end++)
        if (g->at_pole[end] &&
            fabs(b.centre.v - g->pole_row[end]) < b.half.v + ldexp(0.5, (int)level))
            low.u = -INFINITY, high.u = INFINITY;

    double cells =
        lesser(high.u - low.u, g->source.width) * lesser(high.v - low.v, g->source.height);
    while (level < g->levels.top && ldexp(cells, -2 * (int)level) > 256 * 256)
        level++;
    tile_block sum = {INFINITY, -INFINITY, 0, 0, false};
    for (int turn = g->period ? -1 : 0; turn <= (g->period ? 1 : 0); turn++) {
        double shift = turn * (double)g->period;
        if (turn == 0 || (high.u + shift > 0 && low.u + shift < g->period))
            include_blocks(reader, g, level, (grid_point){low.u + shift, low.v},
                           (grid_point){high.u + shift, high.v}, &sum);
    }
    if (reader_failed(reader))
        return (grid_range){0};

    /* Catmull-Rom in two dimensions overshoots by at most 9/32 of the range. */
    double scale = fabs(g->source.scale),
           middle = mix(sum.low, sum.high, 0.5) * g->source.scale + g->source.offset;
    double half = ((double)sum.high - sum.low) * scale * (0.5 + 9.0 / 32);
    if (level && g->source.levels)
        half += lesser(g->source.max_slope * ldexp(g->cell_size, (int)MIN(level, g->source.levels)),
                       2e4);
    range.low = middle - half;
    range.high = middle + half;
    range.voids = sum.voids;
    range.hidden = sum.hidden * scale;
    range.bend = isfinite(high.u) ? sum.bend * scale + 4 * half * turn_per_cell(g, area) : INFINITY;
    double inset = lesser(grid_inset(g, low), grid_inset(g, high));
    range.covers = over_others ? inset >= g->border && !sum.voids : inset >= 0;
    return range;
}
