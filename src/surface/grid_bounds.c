/* Bounds on a grid's heights over a disc. */
#include "surface/grid.h"

#define MOST_CELLS (256 * 256) /* that are looked at for one disc */
/* Merged cells are about this many to a disc's radius. */
#define MERGED_PER_RADIUS 32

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

static void include_blocks(grid_reader *reader, grid *g, grid_shape shape, grid_point low,
                           grid_point high, tile_block *sum) {
    double height = ldexp(TILE_BLOCK, (int)shape.level);
    double width = TILE_BLOCK * grid_column_width(g, shape);
    double last_u = grid_width(g) - 0.5;
    double last_v = g->source.height - 0.5;
    for (uint32_t y = (uint32_t)(clamp(low.v, 0, last_v) / height);
         y <= (uint32_t)(clamp(high.v, 0, last_v) / height); y++)
        for (uint32_t x = (uint32_t)(clamp(low.u, 0, last_u) / width);
             x <= (uint32_t)(clamp(high.u, 0, last_u) / width); x++) {
            const height_cells *cells =
                grid_tile(reader, g, shape, x / TILE_BLOCKS, y / TILE_BLOCKS);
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

/* The finest, from `level` up, with few enough cells in a box of this size. Columns are skipped
 * only in a source with levels of its own, whose bounds rest on its max_slope anyway. */
static grid_shape shape_for(const grid *g, disc area, grid_point centre, grid_point size,
                            uint32_t level) {
    for (grid_shape shape = {level, 0};; shape.level++) {
        shape.merges = 0;
        if (g->source.levels && grid_skips_columns(g, shape.level) && !body_is_flat(&g->body)) {
            double outermost = grid_angle_from_pole(g, centre) + area.radius / g->body.radius;
            shape.merges =
                (uint32_t)grid_merges(g, shape.level, area.radius / MERGED_PER_RADIUS, outermost);
        }
        double cells = ldexp(size.u * size.v, -(int)(2 * shape.level + shape.merges));
        if (shape.level >= g->levels.top || !(cells > MOST_CELLS))
            return shape;
    }
}

/* Metres by which a source with levels of its own may rise above what a shape shows of it. */
static double unseen_rise(const grid *g, disc area, grid_shape shape) {
    const double most = 2e4;
    if (!g->source.levels)
        return 0;
    double run = shape.level ? ldexp(g->cell_size, (int)MIN(shape.level, g->source.levels)) : 0;
    if (shape.merges)
        run += lesser(area.radius / MERGED_PER_RADIUS, ldexp(g->cell_size, (int)shape.level));
    return lesser(g->source.max_slope * run, most);
}

/* Whether heights in the box blend toward a pole's, whose cells are then included. */
static bool include_poles(grid_reader *reader, grid *g, cell_box b, uint32_t level,
                          grid_shape shape, tile_block *sum) {
    bool any = false;
    for (int end = 0; end < 2; end++) {
        double nearest = fabs(b.centre.v - g->pole_row[end]) - b.half.v;
        if (!g->at_pole[end] || nearest >= ldexp(POLE_BLEND, (int)level))
            continue;
        any = true;
        for (int k = 0; k < POLE_PLACES; k++) {
            grid_point place = grid_pole_place(g, end, k);
            include_blocks(reader, g, (grid_shape){shape.level, 0}, place, place, sum);
        }
    }
    return any;
}

/* However small a disc at a pole is, it spans every column. Only the blend makes its range small,
 * and with no such bound a ray there would be halved all the way down the range. */
static void narrow_to_pole(grid_reader *reader, grid *g, cell_box b, grid_range *range) {
    for (int end = 0; end < 2; end++) {
        double farthest = fabs(b.centre.v - g->pole_row[end]) + b.half.v;
        if (!g->at_pole[end] || farthest >= POLE_BLEND)
            continue;
        double pole = grid_pole_value(reader, g, 0, end) * g->source.scale + g->source.offset;
        double share = smoothstep(0, POLE_BLEND, farthest);
        range->low = mix(pole, range->low, share);
        range->high = mix(pole, range->high, share);
    }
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

    grid_point size = {lesser(high.u - low.u, g->source.width),
                       lesser(high.v - low.v, g->source.height)};
    grid_shape shape = shape_for(g, area, b.centre, size, level);
    tile_block sum = {INFINITY, -INFINITY, 0, 0, false};
    for (int turn = g->period ? -1 : 0; turn <= (g->period ? 1 : 0); turn++) {
        double shift = turn * (double)g->period;
        if (turn == 0 || (high.u + shift > 0 && low.u + shift < g->period))
            include_blocks(reader, g, shape, (grid_point){low.u + shift, low.v},
                           (grid_point){high.u + shift, high.v}, &sum);
    }
    bool blends_to_pole = include_poles(reader, g, b, level, shape, &sum);
    if (reader_failed(reader))
        return (grid_range){0};

    /* Catmull-Rom in two dimensions overshoots by at most 9/32 of the range. */
    double scale = fabs(g->source.scale),
           middle = mix(sum.low, sum.high, 0.5) * g->source.scale + g->source.offset;
    double half = ((double)sum.high - sum.low) * scale * (0.5 + 9.0 / 32);
    half += unseen_rise(g, area, shape);
    range.low = middle - half;
    range.high = middle + half;
    range.voids = sum.voids;
    range.hidden = sum.hidden * scale;
    bool is_cubic = isfinite(high.u) && !blends_to_pole && !shape.merges;
    range.bend = is_cubic ? sum.bend * scale + 4 * half * turn_per_cell(g, area) : INFINITY;
    if (blends_to_pole && level == 0)
        narrow_to_pole(reader, g, b, &range);
    double inset = lesser(grid_inset(g, low), grid_inset(g, high));
    range.covers = over_others ? inset >= g->border && !sum.voids : inset >= 0;
    return range;
}
