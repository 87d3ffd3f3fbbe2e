/* Placing a source on a body. */
#include "surface/grid.h"

#include <string.h>

void source_release(const trl_source *source) {
    if (source && source->struct_size >= offsetof(trl_source, origin) && source->release)
        source->release(source->user);
}

static trl_status check_source(const trl_body *body, const trl_source *s, trl_error *error) {
    if (!s->read)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the source has no read function");
    if (!s->width || !s->height)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the source has no cells");
    if (s->width > TRL_MAX_SOURCE_SIDE || s->height > TRL_MAX_SOURCE_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT, "it has %u by %u cells; the limit is %d a side",
                    s->width, s->height, TRL_MAX_SOURCE_SIDE);
    uint32_t served = MIN(s->levels, PYRAMID_MAX_LEVELS);
    if ((uint64_t)level_extent(s->width, served) * level_extent(s->height, served) >
        TRL_MAX_SOURCE_CELLS)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it has %u by %u cells; the limit is %.0f in all, unless it has coarser levels "
                    "of its own",
                    s->width, s->height, (double)TRL_MAX_SOURCE_CELLS);
    if (!isfinite(s->scale) || !isfinite(s->offset) || !(s->max_slope >= 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "scale, offset and max_slope must be numbers");
    if (s->locate) {
        if (!(s->cell_size > 0 && s->reach > 0))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "a source with a locate function needs a cell_size and a reach");
        return place_check(body, s->centre, error);
    }
    if (!isfinite(s->origin[0] + s->origin[1] + s->step[0] + s->step[1]) || s->step[0] == 0 ||
        s->step[1] == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a source needs an origin and a step, or a locate function");
    double farthest = greater(fabs(s->origin[1]), fabs(s->origin[1] + s->step[1] * s->height));
    if (!body_is_flat(body) && farthest > 90 + fabs(s->step[1]) * 1.001)
        return FAIL(error, TRL_ERROR_ARGUMENT, "its rows reach latitude %g", farthest);
    return TRL_OK;
}

static void place_by_degrees(grid *g) {
    const trl_source *s = &g->source;
    double columns = 360 / fabs(s->step[0]), width = fabs(s->step[0]) * s->width;
    g->period = columns < s->width + 0.5 ? (uint32_t)greater(1, round(columns)) : 0;
    /* Files often round the step; close the circle exactly. */
    if (g->period)
        g->source.step[0] = copysign(360.0 / g->period, s->step[0]);
    for (int end = 0; end < 2; end++) {
        double edge = s->origin[1] + end * s->step[1] * s->height;
        g->at_pole[end] = g->period && fabs(edge) > 90 - fabs(s->step[1]) * 0.501 &&
                          (edge * s->step[1] > 0) == end;
        g->pole_row[end] = (copysign(90, edge) - s->origin[1]) / s->step[1];
    }
    double middle[2] = {clamp(s->origin[1] + s->step[1] * s->height / 2, -90, 90),
                        s->origin[0] + s->step[0] * s->width / 2};
    basis axes = place_axes(&g->body, middle);
    double degree = g->body.radius * DEGREE;
    g->cell_size = degree * greater(fabs(s->step[1]), fabs(s->step[0]) * axes.y.z);
    /* Along the middle parallel and then along a meridian is no shorter than the direct way. */
    g->extent = (disc){site_of_place(&g->body, middle),
                       degree * (width * axes.y.z + fabs(s->step[1]) * s->height) / 2};
}

static void place(grid *g) {
    const trl_source *s = &g->source;
    if (s->locate) {
        g->cell_size = s->cell_size;
        g->period = s->wraps ? s->width : 0;
        g->extent = (disc){site_of_place(&g->body, s->centre), s->reach};
    } else if (body_is_flat(&g->body)) {
        vector half = {s->step[0] * s->width / 2, s->step[1] * s->height / 2, 0};
        g->cell_size = greater(fabs(s->step[0]), fabs(s->step[1]));
        g->extent = (disc){{s->origin[0] + half.x, s->origin[1] + half.y, 0}, length(half)};
    } else {
        place_by_degrees(g);
    }
    g->extent.radius += 4 * g->cell_size;
    g->log_cell_size = straight_log2(g->cell_size);
    g->border = clamp(MIN(s->width, s->height) / 16.0, 1, 32);
}

static trl_status adopt(grid *g, const trl_source *source, trl_error *error) {
    trl_source copy;
    TRY(DESC_READ(trl_source, &copy, source, error));
    const char *name = copy.name ? copy.name : "a source";
    trl_status status = check_source(&g->body, &copy, error);
    if (status != TRL_OK) {
        error_prefix(error, "%s", name);
        return status;
    }
    g->source = copy;
    g->source.scale = copy.scale != 0 ? copy.scale : 1;
    g->source.max_slope = copy.max_slope > 0 ? copy.max_slope : 2;
    g->source.levels = MIN(copy.levels, PYRAMID_MAX_LEVELS);
    g->source.name = host_string(g->host, name);
    g->source.pyramid_file = copy.pyramid_file ? host_string(g->host, copy.pyramid_file) : NULL;
    return g->source.name && !g->source.pyramid_file == !copy.pyramid_file ? TRL_OK
                                                                           : FAIL_MEMORY(error);
}

trl_status grid_create(const trl_host *host, job_pool *jobs, const trl_body *body,
                       const trl_source *source, const srgb_tables *colour, uint32_t number,
                       grid **made, trl_error *error) {
    grid *g = NEW(host, grid, 1);
    trl_status status = TRL_ERROR_MEMORY;
    if (g)
        *g = (grid){.host = host, .body = *body, .number = number};
    if (!g)
        status = FAIL_MEMORY(error);
    else if (number >= TRL_MAX_SOURCES)
        status = FAIL(error, TRL_ERROR_LIMIT, "a world takes at most %d sources", TRL_MAX_SOURCES);
    else
        status = adopt(g, source, error);
    if (status != TRL_OK) {
        source_release(source);
        host_free(host, g ? g->source.name : NULL);
        host_free(host, g ? g->source.pyramid_file : NULL);
        host_free(host, g);
        return status;
    }
    place(g);
    pyramid_init(&g->levels, host, jobs, &g->source, colour);
    *made = g;
    return TRL_OK;
}

void grid_destroy(grid *g) {
    if (!g)
        return;
    pyramid_free(&g->levels);
    source_release(&g->source);
    host_free(g->host, g->source.name);
    host_free(g->host, g->source.pyramid_file);
    host_free(g->host, g);
}

static grid_point locate_on_axes(const grid *g, vector site) {
    const trl_source *s = &g->source;
    if (body_is_flat(&g->body))
        return (grid_point){(site.x - s->origin[0]) / s->step[0],
                            (site.y - s->origin[1]) / s->step[1]};
    double at[2];
    place_of_site(&g->body, site, at);
    double half = s->step[0] * (g->period ? g->period : s->width) / 2,
           east = at[1] - s->origin[0] - half;
    east -= 360 * floor(east / 360 + 0.5);
    return (grid_point){(east + half) / s->step[0], (at[0] - s->origin[1]) / s->step[1]};
}

#define LOCATE_BATCH 128

/* Projections go wild far from home, so only sites near the grid are sent through one. */
static void locate_by_source(grid_reader *reader, const grid *g, size_t count, const vector *sites,
                             grid_point *points) {
    double at[LOCATE_BATCH][2], cells[LOCATE_BATCH][2];
    size_t from[LOCATE_BATCH], near = 0;
    for (size_t k = 0; k < count; k++) {
        points[k] = (grid_point){NAN, NAN};
        if (!discs_touch(g->extent, (disc){sites[k], g->extent.radius * 0.5}))
            continue;
        place_of_site(&g->body, sites[k], at[near]);
        from[near++] = k;
    }
    if (!near || reader_failed(reader))
        return;
    trl_error own = {.message = "places could not be located"};
    trl_status status = g->source.locate(g->source.user, near, (const double(*)[2])at, cells, &own);
    if (status != TRL_OK) {
        error_set(&reader->error, status, "%s: %.900s", g->source.name, own.message);
        return;
    }
    for (size_t k = 0; k < near; k++)
        if (isfinite(cells[k][0] + cells[k][1]))
            points[from[k]] = (grid_point){cells[k][0], cells[k][1]};
}

void grid_locate(grid_reader *reader, const grid *g, size_t count, const vector *sites,
                 grid_point *points) {
    if (g->source.locate)
        for (size_t k = 0; k < count; k += LOCATE_BATCH)
            locate_by_source(reader, g, MIN(LOCATE_BATCH, count - k), sites + k, points + k);
    else
        for (size_t k = 0; k < count; k++)
            points[k] = locate_on_axes(g, sites[k]);
}

#define MOST_NEWTON_STEPS 40
#define FOUND_WITHIN_CELLS 0.01
#define LONGEST_STEP_IN_RADII 0.25
#define PROBE_CELLS 0.01

/* The shorter way, on a grid that wraps. */
static grid_point cells_between(const grid *g, grid_point from, grid_point to) {
    double columns = to.u - from.u;
    return (grid_point){g->period ? remainder(columns, g->period) : columns, to.v - from.v};
}

bool grid_find_site(grid_reader *reader, const grid *g, grid_point p, vector *site) {
    double probe = PROBE_CELLS * g->cell_size;
    double longest = body_is_flat(&g->body) ? INFINITY : LONGEST_STEP_IN_RADII * g->body.radius;
    vector guess = *site;
    for (int step = 0; step < MOST_NEWTON_STEPS; step++) {
        basis axes = site_axes(&g->body, guess);
        vector sites[3] = {guess, site_through(&g->body, add_scaled(guess, axes.x, probe)),
                           site_through(&g->body, add_scaled(guess, axes.y, probe))};
        grid_point found[3];
        grid_locate(reader, g, COUNT_OF(sites), sites, found);
        grid_point miss = cells_between(g, found[0], p);
        if (fabs(miss.u) + fabs(miss.v) < FOUND_WITHIN_CELLS) {
            *site = guess;
            return true;
        }
        grid_point east = cells_between(g, found[0], found[1]);
        grid_point north = cells_between(g, found[0], found[2]);
        vector local = {miss.u * north.v - miss.v * north.u, miss.v * east.u - miss.u * east.v, 0};
        local = scaled(local, probe / (east.u * north.v - east.v * north.u));
        if (!vector_finite(local))
            return false;
        local = scaled(local, lesser(1, longest / length(local)));
        guess = site_through(&g->body, add(guess, from_basis(&axes, local)));
    }
    return false;
}

uint32_t grid_level(const grid *g, double spacing) {
    double ratio = spacing * 1.3 / g->cell_size;
    return ratio < 2 ? 0 : MIN((uint32_t)ilogb(ratio), g->levels.top);
}

double grid_inset(const grid *g, grid_point p) {
    if (isnan(p.u))
        return -INFINITY;
    double inset = g->period ? INFINITY : lesser(p.u, g->source.width - p.u);
    inset = g->at_pole[0] ? inset : lesser(inset, p.v);
    return g->at_pole[1] ? inset : lesser(inset, g->source.height - p.v);
}
