#include "surface/surface.h"

#include "layers/climate.h"
#include "surface/layered_bounds.h"
#include "surface/levelling.h"

#include <string.h>

/* The steepest that surface_lay's shares get around a void or at a bare edge, in a cell. */
#define ABRUPT_FADE 7

typedef enum grid_kind { GRID_OF_VALUES, GRID_OF_COLOURS, GRID_OF_CLASSES } grid_kind;

static bool is_generator_2(const trl_world_desc *desc) {
    return desc->generator == 2 || desc_has_layers(desc) || desc->relief == TRL_RELIEF_LAYERS;
}

static trl_status check_generator(const trl_world_desc *desc, trl_error *error) {
    if (desc->generator > 2)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "generator %u is unknown; this version of Terrella has generators 1 and 2",
                    desc->generator);
    bool is_built_in = desc->relief >= TRL_RELIEF_EARTHLIKE && desc->relief <= TRL_RELIEF_ISLAND;
    if (is_generator_2(desc) && (desc->generator == 1 || is_built_in))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "layers, biomes and rules for materials are generator 2's, and earthlike, "
                    "moonlike and island are generator 1's; start from earthlike2 or moonlike2");
    return TRL_OK;
}

static trl_status check_desc(const trl_world_desc *desc, trl_error *error) {
    TRY(body_check(&desc->body, error));
    if (!(fabs(desc->centre[0]) <= 9e7 && fabs(desc->centre[1]) <= 9e7))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the centre of flat ground must be within 90,000 km of 0, 0");
    if ((unsigned)desc->relief > TRL_RELIEF_LAYERS || (unsigned)desc->cover > TRL_COVER_REGOLITH)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the kind of relief or of cover is unknown");
    if (desc->relief == TRL_RELIEF_ISLAND && !body_is_flat(&desc->body))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "island relief needs flat ground, with a radius of 0");
    if (desc->elevation_count + desc->imagery_count + desc->land_cover_count > TRL_MAX_SOURCES)
        return FAIL(error, TRL_ERROR_LIMIT, "a world takes at most %d sources", TRL_MAX_SOURCES);
    return check_generator(desc, error);
}

/* Takes over a source, and only releases it once `status` is a failure. */
static grid *take_source(surface *ground, const trl_source *source, grid_kind kind,
                         trl_status *status, trl_error *error) {
    grid *made = NULL;
    if (*status != TRL_OK)
        source_release(source);
    else if (source)
        *status = grid_create(ground->host, ground->jobs, &ground->body, source,
                              kind == GRID_OF_COLOURS ? &ground->colour : NULL,
                              ground->grid_count++, &made, error);
    if (made)
        made->levels.has_classes = kind == GRID_OF_CLASSES;
    return made;
}

static void take_sources(surface *ground, const trl_source *sources, size_t count, grid_kind kind,
                         grid_array *to, trl_status *status, trl_error *error) {
    if (*status == TRL_OK && !ARRAY_RESERVE(ground->host, to, count))
        *status = FAIL_MEMORY(error);
    for (size_t k = 0; k < count; k++) {
        grid *made = take_source(ground, desc_at(sources, k), kind, status, error);
        if (made)
            to->items[to->count++] = made;
    }
}

trl_status surface_init(surface *ground, const trl_host *host, job_pool *jobs,
                        const trl_world_desc *desc, trl_error *error) {
    ground->host = host, ground->jobs = jobs;
    ground->body = desc->body;
    memcpy(ground->centre, desc->centre, sizeof ground->centre);
    tile_cache_init(&ground->tiles, host,
                    desc->source_cache ? desc->source_cache : (size_t)64 << 20);
    edits_init(&ground->edits, host, &desc->body);
    palette_init(&ground->paints);
    srgb_tables_fill(&ground->colour);
    trl_status status = check_desc(desc, error);
    take_sources(ground, desc->elevation, desc->elevation_count, GRID_OF_VALUES, &ground->elevation,
                 &status, error);
    take_sources(ground, desc->imagery, desc->imagery_count, GRID_OF_COLOURS, &ground->imagery,
                 &status, error);
    take_sources(ground, desc->land_cover, desc->land_cover_count, GRID_OF_CLASSES,
                 &ground->land_cover, &status, error);
    ground->geoid = take_source(ground, desc->geoid, GRID_OF_VALUES, &status, error);
    ground->dry_land = take_source(ground, desc->dry_land, GRID_OF_VALUES, &status, error);
    if (status == TRL_OK)
        relief_tables(is_generator_2(desc) ? TRL_RELIEF_NONE : desc->relief, &desc->body,
                      desc->seed, &ground->land, &ground->detail);
    if (desc->scalar)
        ground->land.lanes = ground->detail.lanes = 1;
    ground->invents_land = ground->land.count > 0;
    return is_generator_2(desc) ? layered_create(ground, desc, status, error) : status;
}

static void free_grids(const trl_host *host, grid_array *grids) {
    for (size_t k = 0; k < grids->count; k++)
        grid_destroy(grids->items[k]);
    ARRAY_FREE(host, grids);
}

void surface_free(surface *ground) {
    free_grids(ground->host, &ground->elevation);
    free_grids(ground->host, &ground->imagery);
    free_grids(ground->host, &ground->land_cover);
    layered_destroy(ground);
    grid_destroy(ground->geoid);
    grid_destroy(ground->dry_land);
    bare_ground_free(&ground->bare);
    edits_free(&ground->edits);
    sheet_free(ground->host, ground->sheets);
    palette_free(ground->host, &ground->paints);
    tile_cache_free(&ground->tiles);
}

void sampler_open(sampler *s, surface *ground) {
    s->ground = ground;
    s->near = (near_edits){0};
    reader_open(&s->reader, &ground->tiles);
}

trl_status sampler_close(sampler *s, trl_error *error) {
    near_edits_free(s->ground->host, &s->near);
    return reader_close(&s->reader, error);
}

void sampler_gather_edits(sampler *s, disc area) {
    if (!edits_gather(&s->ground->edits, area, &s->near))
        (void)FAIL_MEMORY(&s->reader.error);
}

void sampler_bound_changes(sampler *s, disc area, edit_bounds *bounds) {
    sheets_bound(s->ground->sheets, &s->ground->body, area, 0, bounds);
    sampler_gather_edits(s, area);
    edits_bound(&s->near, area, 0, bounds);
    edits_done(&s->near);
}

bool sampler_finds_changes(sampler *s, disc area) {
    sampler_gather_edits(s, area);
    bool any = s->near.edits.count > 0;
    edits_done(&s->near);
    return any || sheets_touch(s->ground->sheets, area, ROLE_LEVELS | ROLE_CLEARS | ROLE_LAND, 0);
}

/* Over nothing, a layer keeps every cell, has its voids filled, and fades in the cell beyond its
 * edge. Over another, it fades inside its edge and around its voids. */
void surface_lay(sampler *s, grid *layer, grid_detail detail, grid_point p, measured *below) {
    double inset = grid_inset(layer, p);
    if (inset <= -1)
        return;
    double alone = (1 - below->cover) * smoothstep(-1, 0, inset), over = 0;
    if (below->cover > 0 && inset > 0) {
        over = smoothstep(0, layer->border, inset) *
               smoothstep(0.6, 1, grid_cover(&s->reader, layer, detail, p));
        grid_detail broad = {MIN(MAX(detail.level, 2), layer->levels.top), detail.merges};
        over *= smoothstep(0.5, 0.95, grid_cover(&s->reader, layer, broad, p));
    }
    double share = alone + over * below->cover;
    below->height = below->height * (1 - over) + share * grid_height(&s->reader, layer, detail, p);
    below->cutoff = below->cutoff * (1 - over) + share * layer->log_cell_size;
    below->cover += alone;
}

double surface_bare_height(sampler *s) {
    surface *ground = s->ground;
    if (ground->invents_land)
        return 0;
    return bare_ground_height(&ground->bare, &s->reader, ground->elevation.items,
                              ground->elevation.count);
}

void surface_lay_on_bare(sampler *s, size_t count, measured *found) {
    if (s->ground->invents_land)
        return;
    for (size_t k = 0; k < count; k++)
        if (found[k].cover < 1)
            found[k].height += (1 - found[k].cover) * surface_bare_height(s);
}

void surface_measure(sampler *s, size_t count, const vector *sites, measured *found) {
    for (size_t layer = 0; layer < s->ground->elevation.count; layer++) {
        grid *g = s->ground->elevation.items[layer];
        bool near = false;
        for (size_t k = 0; k < count && !near; k++)
            near = discs_touch(g->extent, (disc){sites[k], 0});
        if (!near)
            continue;
        grid_point points[SAMPLE_BATCH];
        grid_locate(&s->reader, g, count, sites, points);
        for (size_t k = 0; k < count; k++)
            surface_lay(s, g, FULL_DETAIL, points[k], &found[k]);
    }
    surface_lay_on_bare(s, count, found);
}

static void add_relief(const relief *r, bool is_detail, size_t count, const vector *sites,
                       const measured *found, ground_point *points) {
    double cutoffs[SAMPLE_BATCH], shares[SAMPLE_BATCH], widest = 0, total = 0;
    for (size_t k = 0; k < count; k++) {
        cutoffs[k] = measured_cutoff(&found[k]);
        widest = greater(widest, cutoffs[k]);
        total += shares[k] = is_detail ? found[k].cover : 1 - found[k].cover;
    }
    if (!r->count || total == 0)
        return;
    uint32_t first = 0;
    while (is_detail && first < r->count && r->octaves[first].log_size >= widest)
        first++;
    relief_value values[SAMPLE_BATCH];
    memset(values, 0, count * sizeof *values);
    relief_run(r, first, r->count, count, sites, is_detail ? cutoffs : NULL, values);
    for (size_t k = 0; k < count; k++) {
        points[k].relief += shares[k] * values[k].height;
        points[k].moisture += shares[k] * (values[k].moisture - (is_detail ? 0 : PLAIN_MOISTURE));
        points[k].rugged = MAX(points[k].rugged, (float)values[k].rugged);
        points[k].crest += (float)(shares[k] * values[k].crest);
    }
}

static void sample_batch(sampler *s, size_t count, const vector *sites, ground_point *points) {
    measured found[SAMPLE_BATCH];
    for (size_t k = 0; k < count; k++) {
        found[k] = (measured){0};
        points[k] = (ground_point){.moisture = PLAIN_MOISTURE};
    }
    surface_measure(s, count, sites, found);
    if (s->ground->layers)
        layered_add(s, count, sites, found, points);
    add_relief(&s->ground->land, false, count, sites, found, points);
    add_relief(&s->ground->detail, true, count, sites, found, points);
    bool needs_source = s->ground->elevation.count > 0 && !s->ground->invents_land;
    bool edited = atomic_load(&s->ground->edits.count) > 0;
    const sheet *sheets = s->ground->sheets;
    for (size_t k = 0; k < count; k++) {
        edit_effect effect =
            sheets ? sheets_apply(sheets, &s->ground->body, sites[k]) : (edit_effect){.keep = 1};
        if (edited) {
            sampler_gather_edits(s, (disc){sites[k], 0});
            edits_apply(&s->near, sites[k], &effect);
        }
        points[k].unedited = found[k].height + points[k].relief;
        points[k].height = points[k].unedited * effect.keep + effect.add;
        points[k].hole = effect.hole;
        if (s->ground->layers)
            points[k].shore += (float)((1 - effect.keep) * NO_RIVER);
        points[k].cleared = effect.cleared || points[k].shore < 0;
        points[k].missing = needs_source && found[k].cover == 0 && effect.keep > 0;
    }
    edits_done(&s->near);
}

void surface_sample(sampler *s, size_t count, const vector *sites, ground_point *points) {
    for (size_t k = 0; k < count; k += SAMPLE_BATCH)
        sample_batch(s, MIN(SAMPLE_BATCH, count - k), sites + k, points + k);
}

void surface_normals(sampler *s, size_t count, const vector *sites, const ground_point *points,
                     double step, vector *normals) {
    const trl_body *body = &s->ground->body;
    for (size_t start = 0; start < count; start += SAMPLE_BATCH / 2) {
        size_t n = MIN(SAMPLE_BATCH / 2, count - start);
        vector beside[SAMPLE_BATCH];
        ground_point there[SAMPLE_BATCH];
        for (size_t k = 0; k < n; k++) {
            basis axes = site_axes(body, sites[start + k]);
            beside[2 * k] = site_through(body, add_scaled(sites[start + k], axes.x, step));
            beside[2 * k + 1] = site_through(body, add_scaled(sites[start + k], axes.y, step));
        }
        sample_batch(s, 2 * n, beside, there);
        for (size_t k = 0; k < n; k++) {
            /* World positions are too large to subtract, so the normal is built in local axes. */
            basis axes = site_axes(body, sites[start + k]);
            double here = points[start + k].height,
                   lift = body_is_flat(body) ? 0 : here / body->radius;
            ground_scale ground = site_scale(body, sites[start + k]);
            vector local = {(here - there[2 * k].height) / (ground.east + lift),
                            (here - there[2 * k + 1].height) / (ground.north + lift), step};
            normals[start + k] = normalised(from_basis(&axes, local));
        }
    }
}

double largest_second_difference(const ground_point *points, int side) {
    double largest = 0;
    for (int k = 0; k < side * side; k++) {
        const ground_point *p = &points[k];
        int x = k % side;
        int y = k / side;
        double across = 0;
        double along = 0;
        double twist = 0;
        if (x > 0 && x < side - 1)
            across = p[-1].unedited - 2 * p->unedited + p[1].unedited;
        if (y > 0 && y < side - 1)
            along = p[-side].unedited - 2 * p->unedited + p[side].unedited;
        if (x < side - 1 && y < side - 1)
            twist = p->unedited + p[side + 1].unedited - p[1].unedited - p[side].unedited;
        largest = greater(greater(largest, fabs(twist)), greater(fabs(across), fabs(along)));
    }
    return largest;
}

source_range surface_range(sampler *s, disc area, double spacing) {
    source_range range = {.low = INFINITY, .high = -INFINITY, .cell_size = INFINITY};
    for (size_t k = 0; k < s->ground->elevation.count; k++) {
        grid *g = s->ground->elevation.items[k];
        grid_range own = grid_bounds(&s->reader, g, area, grid_level(g, spacing), range.any);
        if (!own.touches)
            continue;
        /* Samples may miss a source that is narrower than they are apart. */
        if (g->cell_size * MIN(g->source.width, g->source.height) < 4 * spacing) {
            double around = range.covered ? 0 : surface_bare_height(s);
            own.hidden = greater(fabs(own.low - around), fabs(own.high - around));
        }
        if (own.covers)
            range = (source_range){own.low, own.high, .cell_size = INFINITY, .covered = true,
                                   .lowest = k};
        if (range.any)
            range.fade += own.voids || !range.covered ? ABRUPT_FADE : 1.5 / g->border;
        range.least_cutoff = lesser(range.any ? range.least_cutoff : INFINITY, g->log_cell_size);
        range.any = true;
        range.blended = !own.covers;
        range.bend = own.bend;
        range.low = lesser(range.low, own.low);
        range.high = greater(range.high, own.high);
        range.hidden = greater(range.hidden, own.hidden);
        range.cells = greater(range.cells, own.cells);
        range.cell_size = lesser(range.cell_size, g->cell_size);
        range.cutoff = greater(range.cutoff, g->log_cell_size);
    }
    if (!range.covered) {
        double bare = surface_bare_height(s);
        range.low = lesser(range.low, bare);
        range.high = greater(range.high, bare);
    }
    return range;
}

/* Neither a cubic nor a blend bends by more than 12 times its range in a cell. A chord strays by an
 * eighth of that. */
#define RANGES_PER_CELL_SQUARED 1.5
/* A sixth of the second derivative, and not a chord's eighth, so that it holds inside a triangle.
 */
#define SHARE_OF_BEND (1.0 / 6)

/* Where a fine source gives way to a coarse one, the relief between their cell sizes fades in. This
 * is its height, and how much of that comes in over a cell. */
static double fading_relief(const surface *ground, const source_range *range, double *per_cell) {
    double octaves = range->cutoff - range->least_cutoff;
    *per_cell = octaves * range->fade / 2;
    return *per_cell > 0 ? relief_fading(&ground->detail, range->least_cutoff, range->cutoff) : 0;
}

/* Along a source's edge, the landscape itself fades in. */
static double fading_land(const surface *ground, const source_range *range) {
    return range->covered ? 0 : ground->land.high - ground->land.low;
}

double surface_source_deviation(const surface *ground, const source_range *range) {
    if (!range->any)
        return 0;
    double bend = lesser(1, RANGES_PER_CELL_SQUARED * square(range->cells));
    double deviation = (range->high - range->low) * bend;
    if (!range->blended)
        deviation = lesser(range->bend * square(range->cells) * SHARE_OF_BEND, deviation);
    double per_cell;
    double fading = fading_relief(ground, range, &per_cell);
    if (fading > 0)
        deviation += fading * lesser(2, per_cell * range->cells);
    return deviation + fading_land(ground, range) * bend;
}

ground_bend surface_source_bend(const surface *ground, const source_range *range, double diameter) {
    if (!range->any)
        return (ground_bend){0, 0};
    double bend = (range->high - range->low) * RANGES_PER_CELL_SQUARED;
    if (!range->blended)
        bend = lesser(range->bend * SHARE_OF_BEND, bend);
    bend += fading_land(ground, range) * RANGES_PER_CELL_SQUARED;
    double per_cell;
    double fading = fading_relief(ground, range, &per_cell);
    double cells_per_metre = range->cells / diameter;
    return (ground_bend){fading * per_cell * cells_per_metre, bend * square(cells_per_metre)};
}

double surface_deviation(sampler *s, disc area, const source_range *range, double span) {
    const surface *ground = s->ground;
    double deviation = surface_source_deviation(ground, range);
    if (ground->layers)
        return deviation + layered_bound(s, area, range, NULL, span).stray;
    if (range->any)
        deviation += relief_deviation(&ground->detail, span, range->cutoff);
    if (!range->covered)
        deviation += relief_deviation(&ground->land, span, NO_CUTOFF);
    return deviation;
}
