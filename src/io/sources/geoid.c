#include "io/sources/geoid.h"

#include "base/map.h"
#include "base/maths.h"
#include "io/common/bodies.h"
#include "io/common/context.h"
#include "io/common/places.h"
#include "io/gdal/functions.h"

#define BLOCK_SIDE 64u
/* The geoid is found at cells about this many metres apart, and interpolated between them. */
#define LATTICE_METRES 200.0
#define FEWEST_PROJECTED_CELLS 4u
#define MOST_CELLS 64u
/* Finding the place of a cell, by Newton's method. */
#define MOST_ROUNDS 40
#define NEAR_ENOUGH 0.01 /* metres */
#define LONGEST_STEP_IN_RADII 0.2
#define PROBE_IN_RADII 1e-6

typedef struct geoid_filter {
    filter base;
    trl_body body;
    system_mutex lock;
    map blocks; /* of floats, which stay once they are read */
} geoid_filter;

typedef struct raised_filter {
    filter base;
    trl_source geoid;
} raised_filter;

/* ---- The geoid ---- */

static trl_status read_block(geoid_filter *g, uint32_t x, uint32_t y, const float **block,
                             trl_error *error) {
    const trl_source *source = &g->base.inner;
    uint64_t key = (uint64_t)y << 32 | x;
    *block = map_get(&g->blocks, key);
    if (*block)
        return TRL_OK;
    float *cells = NEW_RAW(&g->base.host, float, (size_t)BLOCK_SIDE *BLOCK_SIDE);
    trl_window window = {0, x, y, MIN(BLOCK_SIDE, source->width - x),
                         MIN(BLOCK_SIDE, source->height - y)};
    trl_status status = cells ? filter_read(g, &window, cells, error) : FAIL_MEMORY(error);
    if (status == TRL_OK && !map_put(&g->base.host, &g->blocks, key, cells))
        status = FAIL_MEMORY(error);
    if (status != TRL_OK)
        host_free(&g->base.host, cells);
    *block = cells;
    return status;
}

static trl_status read_cell(geoid_filter *g, double column, double row, double *value,
                            trl_error *error) {
    const trl_source *source = &g->base.inner;
    bool wraps =
        source->locate ? source->wraps : fabs(source->step[0]) * (source->width + 0.5) > 360;
    column -= wraps ? source->width * floor(column / source->width) : 0;
    uint32_t x = (uint32_t)clamp(column, 0, source->width - 1);
    uint32_t y = (uint32_t)clamp(row, 0, source->height - 1);
    uint32_t left = x - x % BLOCK_SIDE;
    const float *block;
    mutex_lock(&g->lock);
    trl_status status = read_block(g, left, y - y % BLOCK_SIDE, &block, error);
    mutex_unlock(&g->lock);
    if (status == TRL_OK)
        *value = block[y % BLOCK_SIDE * MIN(BLOCK_SIDE, source->width - left) + x - left];
    return status;
}

/* Past its edges it goes on level. It is NaN where all four cells are voids. */
static trl_status geoid_height(geoid_filter *g, const double at[2], double *height,
                               trl_error *error) {
    double cell[2];
    TRY(source_locate(&g->body, &g->base.inner, at, cell, error));
    double x = cell[0] - 0.5;
    double y = cell[1] - 0.5;
    double sum = 0;
    double weights = 0;
    for (int k = 0; k < 4 && isfinite(x + y); k++) {
        double column = floor(x) + k % 2;
        double row = floor(y) + (k > 1);
        double weight = (1 - fabs(x - column)) * (1 - fabs(y - row));
        double value;
        TRY(read_cell(g, column, row, &value, error));
        sum += isnan(value) ? 0 : weight * value;
        weights += isnan(value) ? 0 : weight;
    }
    *height = weights > 0 ? sum / weights * g->base.inner.scale + g->base.inner.offset : NAN;
    return TRL_OK;
}

static void free_blocks(filter *base) {
    geoid_filter *g = (geoid_filter *)base;
    for (size_t k = 0; k < g->blocks.capacity; k++)
        host_free(&base->host, g->blocks.entries[k].value);
    map_free(&base->host, &g->blocks);
    mutex_destroy(&g->lock);
}

trl_status geoid_share(const trl_host *host, const trl_body *body, trl_source *geoid,
                       trl_error *error) {
    geoid_filter *g = filter_wrap(host, geoid, sizeof *g, 0);
    if (!g)
        return FAIL_MEMORY(error);
    g->body = *body;
    g->base.free_own = free_blocks;
    return TRL_OK;
}

/* ---- Elevation above it ---- */

static trl_status place_of_cell(const trl_body *body, const trl_source *source,
                                const double cell[2], double at[2], trl_error *error) {
    at[0] = source->locate ? source->centre[0]
                           : clamp(source->origin[1] + cell[1] * source->step[1], -90, 90);
    at[1] = source->locate ? source->centre[1] : source->origin[0] + cell[0] * source->step[0];
    double probe = PROBE_IN_RADII * body->radius;
    double period = source->wraps ? (double)source->width : INFINITY;
    for (int round = 0; round < MOST_ROUNDS && source->locate; round++) {
        double places[3][2] = {{at[0], at[1]}};
        double cells[3][2];
        place_beside(body, at, probe, 0, places[1]);
        place_beside(body, at, 0, probe, places[2]);
        TRY(source->locate(source->user, 3, (const double(*)[2])places, cells, error));
        const double east[2] = {remainder(cells[1][0] - cells[0][0], period),
                                cells[1][1] - cells[0][1]};
        const double north[2] = {remainder(cells[2][0] - cells[0][0], period),
                                 cells[2][1] - cells[0][1]};
        const double off[2] = {remainder(cell[0] - cells[0][0], period), cell[1] - cells[0][1]};
        double scale = probe / (east[0] * north[1] - east[1] * north[0]);
        double metres[2] = {scale * (off[0] * north[1] - off[1] * north[0]),
                            scale * (east[0] * off[1] - east[1] * off[0])};
        double way = hypot(metres[0], metres[1]);
        if (!(way > NEAR_ENOUGH) || isinf(way))
            break;
        double share = lesser(1, LONGEST_STEP_IN_RADII * body->radius / way);
        place_beside(body, places[0], share * metres[0], share * metres[1], at);
    }
    return TRL_OK;
}

/* The geoid at every `spacing`th cell of a level, around a window. */
typedef struct lattice {
    uint32_t spacing;
    trl_window points;
    double *heights;
} lattice;

static trl_status fill_lattice(const raised_filter *f, const lattice *l, trl_error *error) {
    geoid_filter *g = f->geoid.user;
    double *height = l->heights;
    for (uint32_t y = l->points.y; y < l->points.y + l->points.height; y++)
        for (uint32_t x = l->points.x; x < l->points.x + l->points.width; x++) {
            const double cell[2] = {ldexp((double)x * l->spacing + 0.5, (int)l->points.level),
                                    ldexp((double)y * l->spacing + 0.5, (int)l->points.level)};
            double at[2];
            TRY(place_of_cell(&g->body, &f->base.inner, cell, at, error));
            TRY(under_name(geoid_height(g, at, height, error), f->geoid.name, error));
            *height = isnan(*height) ? 0 : *height;
            height++;
        }
    return TRL_OK;
}

static void raise_cells(const lattice *l, const trl_window *window, double scale, float *value) {
    for (uint32_t y = window->y; y < window->y + window->height; y++)
        for (uint32_t x = window->x; x < window->x + window->width; x++, value++) {
            const double *above = l->heights +
                                  (size_t)(y / l->spacing - l->points.y) * l->points.width +
                                  x / l->spacing - l->points.x;
            const double *below = above + l->points.width;
            double across = (double)(x % l->spacing) / l->spacing;
            double down = (double)(y % l->spacing) / l->spacing;
            *value = (float)(*value + mix(mix(above[0], above[1], across),
                                          mix(below[0], below[1], across), down) /
                                          scale);
        }
}

static trl_status read_raised(void *user, const trl_window *window, void *cells, trl_error *error) {
    const raised_filter *f = user;
    const trl_source *inner = &f->base.inner;
    TRY(filter_read(user, window, cells, error));
    double wanted = LATTICE_METRES / ldexp(inner->cell_size, (int)window->level);
    lattice l = {
        .spacing = (uint32_t)clamp(wanted, inner->locate ? FEWEST_PROJECTED_CELLS : 1, MOST_CELLS)};
    l.points = (trl_window){window->level, window->x / l.spacing, window->y / l.spacing, 0, 0};
    l.points.width = (window->x + window->width - 1) / l.spacing + 2 - l.points.x;
    l.points.height = (window->y + window->height - 1) / l.spacing + 2 - l.points.y;
    l.heights = NEW(&f->base.host, double, (size_t)l.points.width *l.points.height);
    trl_status status = l.heights ? fill_lattice(f, &l, error) : FAIL_MEMORY(error);
    if (status == TRL_OK)
        raise_cells(&l, window, inner->scale, cells);
    host_free(&f->base.host, l.heights);
    return status;
}

static void let_go_of_geoid(filter *base) {
    const trl_source *geoid = &((raised_filter *)base)->geoid;
    geoid->release(geoid->user);
}

static trl_status check_cover(geoid_filter *g, const trl_source *elevation, trl_error *error) {
    const trl_source *geoid = &g->base.inner;
    double cell[2];
    double height;
    TRY(source_locate(&g->body, geoid, elevation->centre, cell, error));
    TRY(geoid_height(g, elevation->centre, &height, error));
    if (isnan(height) ||
        !(cell[0] >= 0 && cell[0] <= geoid->width && cell[1] >= 0 && cell[1] <= geoid->height))
        return FAIL(error, TRL_ERROR_FORMAT, "%s does not cover the middle of %s", geoid->name,
                    elevation->name);
    return TRL_OK;
}

trl_status geoid_add_to(const trl_source *geoid, trl_source *elevation, trl_error *error) {
    geoid_filter *g = geoid->user;
    TRY(check_cover(g, elevation, error));
    file_facts facts = {0};
    file_facts_of(geoid->name, &facts);
    raised_filter *f = filter_wrap(&g->base.host, elevation, sizeof *f,
                                   hash_pair(hash_pair(facts.number, facts.size), facts.changed));
    if (!f)
        return FAIL_MEMORY(error);
    g->base.holders++;
    f->geoid = *geoid;
    f->base.free_own = let_go_of_geoid;
    elevation->read = read_raised;
    return TRL_OK;
}

trl_status geoid_find_installed(const char *name, char path[PATH_SIZE], trl_error *error) {
    TRY(gdal_load(error));
    char **folders = gdal.OSRGetPROJSearchPaths();
    for (char **folder = folders; folder && *folder && name == path_last_part(name); folder++) {
        char installed[PATH_SIZE];
        if (snprintf(installed, sizeof installed, "%s/%s", *folder, name) < PATH_SIZE &&
            path_exists(installed))
            path_copy(installed, path, NULL);
    }
    gdal.CSLDestroy(folders);
    return TRL_OK;
}
