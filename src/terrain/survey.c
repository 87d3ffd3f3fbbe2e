#include "terrain/survey.h"

#include "surface/land.h"

#include <string.h>

/* An octave is folded once its cells are this many chunks wide. */
#define FOLD_RATIO 48
/* Invented ground is refined by the error that 99% of it stays within, which is about this share of
 * the worst that its samples show. */
#define USUAL_SHARE_OF_WORST 0.65
/* Cutoffs closer than this differ only by rounding. */
#define SAME_CUTOFF 1e-4

/* Texels of this many metres follow the bends of any road or shore. */
#define FINEST_FOR_SHAPES 0.25

static double finest_for_grid(const survey *v, const grid *g, double samples_per_cell) {
    return g && discs_touch(g->extent, v->area) ? g->cell_size / samples_per_cell : INFINITY;
}

/* The size of texel past which sources, shapes and masks would show no more. */
static double finest_for_data(const survey *v) {
    const surface *ground = v->s->ground;
    double finest = lesser(v->range.cell_size / 1.5, finest_for_grid(v, ground->dry_land, 4));
    for (size_t k = 0; k < ground->imagery.count; k++)
        finest = lesser(finest, finest_for_grid(v, ground->imagery.items[k], 1.5));
    for (size_t k = 0; k < ground->land_cover.count; k++)
        finest = lesser(finest, finest_for_grid(v, ground->land_cover.items[k], 16));
    disc near = {v->area.centre, v->area.radius + PAINT_REACH * v->spacing};
    bool has_shapes = sheets_touch(ground->sheets, near, ANY_ROLE, 0);
    for (size_t k = 0; k < SURFACE_MASKS; k++) {
        const scatter_mask *mask = ground->masks[k];
        if (!mask)
            continue;
        finest = lesser(finest, finest_for_grid(v, mask->cells, 1.5));
        has_shapes |= sheets_touch(mask->shapes, v->area, ANY_ROLE, 0);
    }
    return has_shapes ? lesser(finest, FINEST_FOR_SHAPES) : finest;
}

/* Enough samples for the finest source, or all of them where there is anything invented. */
static uint32_t choose_res(const survey *v, bool edited, double *finest) {
    const surface *ground = v->s->ground;
    *finest = finest_for_data(v);
    const relief *invented = ground->land.count ? &ground->land : &ground->detail;
    if (ground->land.count || (invented->count && v->range.any))
        *finest = lesser(*finest, invented->octaves[invented->count - 1].size / FINEST_RATIO);
    if (ground->layers && (ground->invents_land || v->range.any))
        *finest = lesser(*finest, ground->layers->finest / FINEST_RATIO);
    if (edited)
        *finest = 0;
    uint32_t res = CHUNK_RES;
    while (res < CHUNK_TILE_RES && v->edge / res > *finest)
        res *= 2;
    return res;
}

static void write_relief_job(survey *v, const relief *r, relief_job job, uint32_t *offset) {
    size_t count = job.last - job.first;
    relief_job *to =
        survey_reserve(v, (sizeof job + count * sizeof(lattice_anchor)) / sizeof(uint32_t), offset);
    if (!to)
        return;
    *to = job;
    lattice_anchor *anchors = (lattice_anchor *)(to + 1);
    for (size_t k = 0; k < count; k++)
        anchors[k] = relief_anchor(&r->octaves[job.first + k], v->fold_sites[0]);
}

/* Octaves before `skip` add nothing here. With `fold` false the shader runs all the others. */
static relief_probe probe_relief(survey *v, const relief *r, const double *cutoffs, uint32_t skip,
                                 bool fold, uint32_t *offset) {
    double edge = v->spacing * CHUNK_TILE_RES;
    relief_job job = {.first = fold ? relief_octaves_above(r, edge * FOLD_RATIO) : 0,
                      .last = relief_octaves_above(r, v->spacing * FINEST_RATIO)};
    job.first = MAX(skip, job.first);
    job.last = MAX(job.last, MAX(job.first, r->shaped));
    relief_value values[FOLD_POINTS] = {0};
    relief_run(r, skip, job.first, FOLD_POINTS, v->fold_sites, cutoffs, values);
    relief_probe probe = {.datum = values[0].height, .used = true};
    job.datum = (float)probe.datum;
    for (size_t k = 0; k < FOLD_POINTS; k++) {
        const relief_value *s = &values[k];
        job.fold[2 * k] = (vec4){(float)(s->height - probe.datum), (float)s->slope[0],
                                 (float)s->slope[1], (float)s->slope[2]};
        job.fold[2 * k + 1] =
            (vec4){(float)s->rugged, (float)s->moisture, (float)s->crest, (float)s->room};
    }
    write_relief_job(v, r, job, offset);

    uint32_t resolved = MAX(relief_octaves_above(r, edge / 2), MAX(job.first, r->shaped));
    relief_run(r, job.first, resolved, FOLD_POINTS, v->fold_sites, cutoffs, values);
    for (size_t k = 0; k < FOLD_POINTS; k++) {
        probe.heights[k] = values[k].height;
        probe.rugged = greater(probe.rugged, values[k].rugged);
    }
    /* Six points can miss a whole range of mountains. */
    if (r->shaped && edge > 2 * r->octaves[r->shaped - 1].size)
        probe.rugged = 1;
    probe.cutoff = NO_CUTOFF;
    return probe;
}

/* Metres between the fold points, as a share of the chunk's edge. */
#define BETWEEN_FOLDS 0.6

static relief_probe probe_land(survey *v) {
    const relief *r = &v->s->ground->land;
    relief_probe probe = probe_relief(v, r, NULL, 0, true, &v->job.land);
    probe.unseen = relief_deviation(r, v->edge * BETWEEN_FOLDS, NO_CUTOFF);
    probe.rough = relief_mesh_error(r, v->edge / CHUNK_RES, probe.rugged, NO_CUTOFF);
    return probe;
}

/* The samples bound the sources only where they are much closer than the cells, and a blend
 * around a void is over in a fraction of a cell. */
static bool resolves_sources(const survey *v) {
    return v->range.cells < v->res / (v->range.blended ? 8.0 : 2.0);
}

static relief_probe probe_detail(survey *v) {
    const relief *r = &v->s->ground->detail;
    double least = INFINITY, most = -INFINITY, cutoffs[FOLD_POINTS];
    for (uint32_t k = 0; k < v->count; k++)
        if (v->scratch->found[k].cover > 0) {
            double cutoff = measured_cutoff(&v->scratch->found[k]);
            least = lesser(least, cutoff), most = greater(most, cutoff);
        }
    if (least > most)
        return (relief_probe){0};
    for (size_t k = 0; k < FOLD_POINTS; k++) {
        uint32_t sample = grid_index(v->res + 3, (uint32_t)(fold_points[k][0] * v->res) + 1,
                                     (uint32_t)(fold_points[k][1] * v->res) + 1);
        cutoffs[k] = clamp(measured_cutoff(&v->scratch->found[sample]), least, most);
    }
    uint32_t skip = 0;
    while (skip < r->count && r->octaves[skip].log_size >= most)
        skip++;
    relief_probe probe =
        probe_relief(v, r, cutoffs, skip, most - least < SAME_CUTOFF, &v->job.detail);
    probe.cutoff = most, probe.least_cutoff = least;
    probe.unseen = relief_deviation(r, v->edge * BETWEEN_FOLDS, most);
    probe.unseen += resolves_sources(v) ? relief_fading(r, least, most)
                                        : relief_fading(r, v->range.least_cutoff, v->range.cutoff);
    probe.rough = relief_mesh_error(r, v->edge / CHUNK_RES, 0, most);
    return probe;
}

typedef struct estimate {
    double low, high; /* as sampled */
    double error, missed;
    double land_share, detail_share; /* the most that each relief counts for */
} estimate;

/* Where the mesh has every sample, only their second differences tell what lies between. */
static double sharpest_bend(const double *h) {
    double bend = 0;
    for (uint32_t i = 0; i <= CHUNK_RES; i++) {
        const double *before = h + grid_index(CHUNK_RES + 3, i, 1),
                     *here = h + grid_index(CHUNK_RES + 3, i + 1, 1),
                     *after = h + grid_index(CHUNK_RES + 3, i + 2, 1);
        for (int j = 0; j <= (int)(CHUNK_RES - i); j++)
            bend =
                greater(bend, greater(fabs(before[j] + after[j] - 2 * here[j]),
                                      greater(fabs(here[j - 1] + here[j + 1] - 2 * here[j]),
                                              fabs(before[j + 1] + after[j - 1] - 2 * here[j]))));
    }
    return bend;
}

/* Compares the samples with the mesh through every `step`th of them, a square of it at a time. */
FUNCTION void measure_in_steps(const double *h, uint32_t step, estimate *e) {
    uint32_t side = CHUNK_RES * step + 3;
    double low = INFINITY, high = -INFINITY, mesh_low = INFINITY, mesh_high = -INFINITY, error = 0;
    for (uint32_t i = 0; i <= CHUNK_RES; i++) {
        const double *rows[CHUNK_TILE_RES / CHUNK_RES + 1] = {0};
        for (uint32_t k = 0; k <= step; k++)
            rows[k] = h + grid_index(side, i * step + (i < CHUNK_RES ? k : 0) + 1, 1);
        for (uint32_t j = 0; i + j <= CHUNK_RES; j++) {
            uint32_t first = j * step;
            double corner = rows[0][first];
            mesh_low = lesser(mesh_low, corner), mesh_high = greater(mesh_high, corner);
            if (i + j == CHUNK_RES)
                continue;
            bool whole = i + j + 1 < CHUNK_RES;
            double down = rows[step][first], across = rows[0][first + step],
                   far = rows[step][first + whole * step];
#pragma GCC unroll 4
            for (uint32_t di = 0; di < step; di++) {
                double row_low = corner, row_high = corner, row_error = 0;
#pragma GCC unroll 4
                for (uint32_t dj = 0; dj < step; dj++) {
                    if (di + dj > step && !whole)
                        continue;
                    double b = (double)di / step, c = (double)dj / step, own = rows[di][first + dj];
                    double mesh = di + dj <= step
                                      ? corner * (1 - b - c) + down * b + across * c
                                      : far * (b + c - 1) + down * (1 - c) + across * (1 - b);
                    row_low = lesser(row_low, own), row_high = greater(row_high, own);
                    row_error = greater(row_error, fabs(own - mesh));
                }
                low = lesser(low, row_low), high = greater(high, row_high),
                error = greater(error, row_error);
            }
        }
    }
    e->low = lesser(low, mesh_low), e->high = greater(high, mesh_high), e->error = error;
    e->missed = greater(e->high - mesh_high, mesh_low - e->low);
}

/* Each call is compiled for its own step. */
static void measure_mesh(const survey *v, estimate *e) {
    const double *h = v->scratch->heights;
    if (v->res == CHUNK_TILE_RES) {
        measure_in_steps(h, 4, e);
    } else if (v->res > CHUNK_RES) {
        measure_in_steps(h, 2, e);
    } else {
        measure_in_steps(h, 1, e);
        e->error = sharpest_bend(h) / 7;
    }
}

/* Six points cannot follow detail that fades in between two sources, so each sample runs it. */
static void sample_fading_detail(survey *v) {
    enum { GROUP = 64 };
    const relief *r = &v->s->ground->detail;
    uint32_t resolved = relief_octaves_above(r, v->spacing * CHUNK_TILE_RES / 2);
    for (size_t start = 0; start < v->count; start += GROUP) {
        size_t count = MIN(GROUP, v->count - start);
        double cutoffs[GROUP] = {0};
        relief_value values[GROUP] = {0};
        for (size_t k = 0; k < count; k++)
            cutoffs[k] = measured_cutoff(&v->scratch->found[start + k]);
        relief_run(r, 0, resolved, count, survey_sites(v) + start, cutoffs, values);
        for (size_t k = 0; k < count; k++)
            v->scratch->heights[start + k] = values[k].height;
    }
}

/* With no relief and no edits, the sources are all there is. */
static void take_as_found(survey *v, chunk_measures *m, estimate *e) {
    float *heights = survey_reserve(v, v->count, &v->job.heights);
    if (!heights)
        return;
    float anchor = m->anchor_height = (float)v->scratch->found[0].height;
    for (uint32_t k = 0; k < v->count; k++) {
        v->scratch->heights[k] = v->scratch->found[k].height;
        heights[k] = (float)(v->scratch->found[k].height - anchor);
    }
    v->job.common_values = (vec4){0, 0, 1, 0};
    measure_mesh(v, e);
}

/* Turns what was found at each sample into the job's planes, and into a likely height. */
static void combine(survey *v, const relief_probe *land, const relief_probe *detail,
                    chunk_measures *m, estimate *e) {
    bool edited = v->s->near.edits.count > 0 || v->is_levelled;
    bool weighted =
        (land->used || detail->used) &&
        (edited || (v->range.any && (!v->range.covered || v->s->ground->elevation.count > 1)));
    if (!survey_reserve(v, v->count, &v->job.heights) ||
        (weighted && !survey_reserve(v, 3 * (size_t)v->count, &v->job.weights)) ||
        (edited && !survey_reserve(v, v->count, &v->job.marks)))
        return;
    uint32_t *job = v->words->items + v->start, *marks = job + v->job.marks;
    float *heights = (float *)(job + v->job.heights), *weights = (float *)(job + v->job.weights);
    if (edited)
        survey_changes(v);
    bool fading = detail->cutoff - detail->least_cutoff >= SAME_CUTOFF;
    if (fading)
        sample_fading_detail(v);
    double step = 1.0 / v->res;
    EACH_SAMPLE(v, k, i, j) {
        const measured *found = &v->scratch->found[k];
        edit_effect effect = edited ? v->scratch->effects[k] : (edit_effect){.keep = 1};
        double base = found->height * effect.keep + effect.add, likely = base;
        double land_share = (1 - found->cover) * effect.keep,
               detail_share = found->cover * effect.keep;
        if (land->used)
            likely += land_share * quadratic(land->heights, i * step, j * step);
        if (detail->used)
            likely += detail_share * (fading ? v->scratch->heights[k]
                                             : quadratic(detail->heights, i * step, j * step));
        m->anchor_height = k ? m->anchor_height : (float)likely;
        v->scratch->heights[k] = likely;
        heights[k] = (float)(base + land_share * land->datum + detail_share * detail->datum -
                             m->anchor_height);
        e->land_share = greater(e->land_share, land_share),
        e->detail_share = greater(e->detail_share, detail_share);
        if (weighted) {
            *weights++ = (float)land_share, *weights++ = (float)detail_share,
            *weights++ = (float)measured_cutoff(found);
        }
        if (edited)
            marks[k] = (effect.hole ? MARK_HOLE : 0) | (effect.cleared ? MARK_CLEARED : 0);
        m->holes |= effect.hole;
    }
    v->job.common_values =
        (vec4){0, (float)!v->range.any, (float)v->range.any, (float)detail->cutoff};
    measure_mesh(v, e);
}

static void fit_cylinder(const survey *v, double likely_low, double likely_high,
                         chunk_measures *m) {
    const trl_body *body = &v->s->ground->body;
    vector up = site_up(body, v->area.centre), base = site_position(body, v->area.centre, 0);
    double radius = 0, drop = 0;
    for (int k = 0; k < 3; k++) {
        vector corner = subtract(site_position(body, v->fold_sites[k], greater(0, m->high)), base);
        radius = greater(radius, length(add_scaled(corner, up, -dot(corner, up))));
        drop = greater(
            drop, m->low - dot(subtract(site_position(body, v->fold_sites[k], m->low), base), up));
    }
    double middle = (likely_low - drop + likely_high) / 2;
    m->centre = add_scaled(base, up, middle);
    vector_store_floats(up, m->up);
    m->radius = (float)(radius * 1.01);
    m->likely_half_height = (float)(likely_high - middle);
    m->half_height = (float)greater(m->high - middle, middle - (m->low - drop));
}

/* Where the samples show the sources, they and the cuts that they may miss bound the ground far
 * better than the sources' ranges do. */
static void allow_for_levelling(const survey *v, const estimate *e, bool resolved,
                                edit_bounds *bounds) {
    const surface *ground = v->s->ground;
    edit_bounds levelled = *bounds;
    if (!sheets_bound(ground->sheets, &ground->body, v->area, v->spacing * 1.5, &levelled))
        return;
    if (resolved && !v->s->near.edits.count) {
        levelled.low = greater(levelled.low, e->low - 2 * levelled.hidden - v->spacing);
        levelled.high = lesser(levelled.high, e->high + 2 * levelled.hidden + v->spacing);
    }
    *bounds = levelled;
}

static void conclude(const survey *v, const relief_probe *land, const relief_probe *detail,
                     const estimate *e, chunk_measures *m) {
    const surface *ground = v->s->ground;
    double step = v->edge / CHUNK_RES;
    double unseen = land->unseen + detail->unseen;
    double rough = e->land_share * land->rough + e->detail_share * detail->rough;
    bool resolved = resolves_sources(v);
    /* A peak between samples can be sharper than they show. */
    double stray = 2 * e->error + v->merged_away;
    double low = e->low - stray - unseen;
    double high = e->high + stray + unseen;
    edit_bounds bounds = {.low = v->range.low, .high = v->range.high};
    for (size_t k = 0; k < FOLD_POINTS; k++) {
        bounds.low = lesser(bounds.low, v->range.low + lesser(0, land->heights[k]) +
                                            lesser(0, detail->heights[k]));
        bounds.high = greater(bounds.high, v->range.high + greater(0, land->heights[k]) +
                                               greater(0, detail->heights[k]));
    }
    if (resolved && !v->s->near.edits.count && !v->is_levelled)
        bounds = (edit_bounds){.low = e->low, .high = e->high};
    if (ground->roles & ROLE_LEVELS)
        allow_for_levelling(v, e, resolved, &bounds);
    edits_bound(&v->s->near, v->area, v->spacing * 1.5, &bounds);
    if (!resolved || bounds.hidden > 0)
        low = lesser(low, bounds.low - unseen), high = greater(high, bounds.high + unseen);
    if (land->used && !v->job.heights)
        low = greater(low, ground->land.low), high = lesser(high, ground->land.high);
    m->low = nextafterf((float)low, -INFINITY);
    m->high = nextafterf((float)high, INFINITY);

    double hidden = greater(greater(v->range.hidden, bounds.hidden), v->merged_away);
    double sag = body_is_flat(&ground->body) ? 0 : square(step) / (5 * ground->body.radius);
    /* Layers' errors are measured, and seldom peak where those of their base do. */
    if (ground->layers)
        rough = sqrt(square(rough) + square(e->error)) - e->error;
    m->vertical_error = (float)(greater(e->error, hidden) + rough + sag);
    /* A cliff drawn a step to one side is off by that step, however tall it is. */
    m->error = (float)(greater(lesser(e->error, greater(step, e->missed)), hidden) + rough + sag);
    double spread =
        greater(hidden, 4 * (e->land_share * land->rough + e->detail_share * detail->rough));
    fit_cylinder(v, e->low - spread, e->high + spread, m);
}

void survey_chunk(sampler *s, const face_set *faces, const trl_chunk_gpu *chunk,
                  survey_scratch *scratch, chunk_measures *m, word_array *words) {
    const surface *ground = s->ground;
    survey v = {.s = s,
                .scratch = scratch,
                .plane = chunk_plane_of(chunk),
                .words = words,
                .start = words->count};
    for (size_t k = 0; k < FOLD_POINTS; k++)
        v.fold_sites[k] = chunk_site(&ground->body, &v.plane, fold_points[k][0], fold_points[k][1]);
    for (size_t k = 0; k < 3; k++)
        v.edge = greater(v.edge, distance(v.fold_sites[k], v.fold_sites[(k + 1) % 3]));
    v.spacing = faces_edge(faces, chunk->level) / CHUNK_TILE_RES;
    v.area = chunk_disc(&ground->body, &v.plane);
    v.area.radius *= 1.1;
    v.range = surface_range(s, v.area, v.spacing);
    uint32_t header;
    if (!survey_reserve(&v, sizeof v.job / sizeof(uint32_t), &header))
        return;

    sampler_gather_edits(s, v.area);
    edits_done(&s->near);
    bool edited = s->near.edits.count > 0;
    double finest;
    v.res = choose_res(&v, edited, &finest);
    v.count = (v.res + 4) * (v.res + 5) / 2;
    *m = (chunk_measures){.edge = (float)v.edge, .samples = (uint8_t)v.res, .area = v.area};
    m->texel = v.edge / v.res > finest ? (float)(v.edge / v.res) : 0;

    relief_probe land = {0}, detail = {0};
    v.is_levelled = sheets_touch(ground->sheets, v.area, ROLE_LEVELS, survey_least_size(&v));
    v.has_heights = v.range.any || edited || v.is_levelled;
    v.finished = NO_FINISHED_RANGES;
    if (v.has_heights)
        survey_heights(&v);
    if (ground->layers)
        survey_layer_inputs(&v);
    survey_colours(&v);
    if (ground->invents_land && !v.range.covered)
        land = ground->layers ? survey_layers(&v, false) : probe_land(&v);
    if (surface_has_relief(ground) && v.range.any)
        detail = ground->layers ? survey_layers(&v, true) : probe_detail(&v);

    estimate e = {.low = INFINITY, .high = -INFINITY};
    if (v.has_heights) {
        /* An edit made since the first look also marks this chunk to be surveyed again. */
        sampler_gather_edits(s, v.area);
        if (land.used || detail.used || s->near.edits.count || v.is_levelled)
            combine(&v, &land, &detail, m, &e);
        else
            take_as_found(&v, m, &e);
    } else {
        double bare = surface_bare_height(s);
        for (size_t k = 0; k < FOLD_POINTS; k++) {
            e.low = lesser(e.low, bare + land.heights[k]);
            e.high = greater(e.high, bare + land.heights[k]);
        }
        e.land_share = 1;
        m->anchor_height = (float)(bare + land.heights[0]);
        v.job.common_values = (vec4){(float)(bare + land.datum - m->anchor_height), 1, 0, 0};
    }
    if (ground->layers && !v.range.any && !edited && !v.is_levelled)
        e.error *= USUAL_SHARE_OF_WORST;
    if (!reader_failed(&s->reader))
        conclude(&v, &land, &detail, &e, m);
    edits_done(&s->near);

    vector corner = v.fold_sites[0];
    m->anchor = site_position(&ground->body, corner, m->anchor_height);
    v.job.site = (vec4){(float)corner.x, (float)corner.y, (float)corner.z, m->anchor_height};
    v.job.samples = v.res;
    if (ground->layers && !reader_failed(&s->reader))
        survey_rules(&v, e.low, e.high);
    survey_land(&v);
    survey_masks(&v);
    for (int k = 0; k < 3; k++)
        v.geoid[k] = (float)geoid_at(s, v.fold_sites[k]);
    if (edited)
        sampler_gather_edits(s, v.area);
    else
        s->near.edits.count = 0;
    survey_paint(&v);
    edits_done(&s->near);
    memcpy(words->items + v.start, &v.job, sizeof v.job);
}
