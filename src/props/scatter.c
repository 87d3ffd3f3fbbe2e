/* Scatter: each cell's instances, from a hash and the height function alone.
 * Users build on these ids and places: a change that moves them belongs in a new generator. */
#include "props/layer.h"

#include "layers/climate.h"
#include "props/buildings.h"
#include "props/scatter_faces.h"
#include "props/scatter_mask.h"
#include "surface/land.h"
#include "surface/layered_bounds.h"
#include "surface/slope_guess.h"

#define GROUP MOST_GUESSES
/* Guessing slopes has a cost to start, which fewer candidates would not repay. */
#define FEWEST_FOR_GUESSES 64
/* A jittered R2 sequence (Roberts, 2018) leaves fewer gaps and collisions than chance does. */
#define R2_STEP_B 0.7548776662466927
#define R2_STEP_C 0.5698402909980532

/* Cells differ in area, so each takes its own number of candidates. */
static uint32_t candidate_count(const prop_set *props, const scatter *s, const chunk_plane *plane,
                                uint64_t *random) {
    const trl_body *body = &props->faces->body;
    vector a = chunk_site(body, plane, 0, 0);
    double area = length(cross(subtract(chunk_site(body, plane, 1, 0), a),
                               subtract(chunk_site(body, plane, 0, 1), a))) /
                  2;
    return (uint32_t)lesser(area * site_area_scale(body, a) * scatter_candidates_per_m2(&s->rule) +
                                random_unit(random),
                            (1 << SCATTER_INDEX_BITS) - 1);
}

trl_status scatter_hide(prop_set *props, layer *l, uint64_t id, trl_error *error) {
    scatter *s = &l->scatter;
    uint64_t number = id >> SCATTER_INDEX_BITS, face = number >> 2 * s->level,
             random = hash_pair(s->seed, number);
    bool possible = face < scatter_face_count(props->faces);
    if (possible) {
        trl_chunk cell = trl_chunk_root((uint32_t)face);
        for (uint32_t level = s->level; level--;)
            cell = trl_chunk_child(&cell, number >> 2 * level & 3);
        trl_face_frame frame = scatter_face(props->faces, cell.face);
        chunk_plane plane = chunk_plane_on(&frame, &cell);
        possible = id - (number << SCATTER_INDEX_BITS) < candidate_count(props, s, &plane, &random);
    }
    if (!possible)
        return FAIL(error, TRL_ERROR_HANDLE, "layer %u has no instance %llu", l->number,
                    (unsigned long long)id);
    const trl_host *host = props->pools.host;
    mutex_lock(&props->hide_lock);
    bool hidden = ARRAY_RESERVE(host, &s->hidden_in_order, s->hidden_in_order.count + 1) &&
                  map_put(host, &s->hidden, id, s);
    if (hidden)
        s->hidden_in_order.items[s->hidden_in_order.count++] = id;
    mutex_unlock(&props->hide_lock);
    return hidden ? TRL_OK : FAIL_MEMORY(error);
}

/* Candidates go through the tests together, the cheapest first. */
typedef struct group {
    size_t count;
    uint64_t id_base;
    const slope_guesser *guesser; /* or NULL */
    double most_share;            /* that the layer's masks give in the cell */
    uint32_t numbers[GROUP];
    uint64_t random[GROUP];
    vector sites[GROUP], normals[GROUP];
    ground_point ground[GROUP];
    double clump_shares[GROUP]; /* for a layer that follows the land */
} group;

static void keep_only(group *g, const bool *keep) {
    size_t kept = 0;
    while (kept < g->count && keep[kept])
        kept++;
    for (size_t k = kept; k < g->count; k++) {
        if (!keep[k])
            continue;
        g->numbers[kept] = g->numbers[k], g->random[kept] = g->random[k],
        g->sites[kept] = g->sites[k];
        g->clump_shares[kept] = g->clump_shares[k];
        g->normals[kept] = g->normals[k], g->ground[kept++] = g->ground[k];
    }
    g->count = kept;
}

/* Candidates that have only a site so far. */
typedef struct drawn_sites {
    size_t count;
    uint32_t numbers[GROUP];
    uint64_t random[GROUP];
    vector sites[GROUP];
} drawn_sites;

/* The share of the candidates that each one's clump keeps. */
static void find_clump_shares(const surface *ground, const scatter *s, const drawn_sites *drawn,
                              double shares[GROUP]) {
    /* Turned, so that clumps do not line up with the axes. */
    static const basis turn = {{CLUMP_TURN_X}, {CLUMP_TURN_Y}, {CLUMP_TURN_Z}};
    vector points[3][GROUP];
    double noise[3][GROUP];
    for (size_t k = 0; k < drawn->count; k++) {
        vector p = scaled(into_basis(&turn, drawn->sites[k]), 1 / s->rule.clump_size);
        points[0][k] = scaled(p, 1 / CLUMP_BROAD);
        points[1][k] = (vector){p.y, p.z, p.x};
        points[2][k] = scaled(p, 1 / CLUMP_FINE);
    }
    for (uint32_t size = 0; size < 3; size++)
        relief_clump_noise(&ground->land, drawn->count, points[size], (uint32_t)s->seed + size,
                           noise[size]);
    for (size_t k = 0; k < drawn->count; k++)
        shares[k] = clump_factor(noise[0][k], noise[1][k], noise[2][k], s->rule.clumping) /
                    (1 + s->rule.clumping);
}

static bool within(const double range[2], double value) {
    return value >= range[0] && value <= range[1];
}

static void test_mask(const scatter *s, sampler *sample, group *g) {
    grid_point points[GROUP];
    bool keep[GROUP];
    grid_locate(&sample->reader, s->mask->cells, g->count, g->sites, points);
    for (size_t k = 0; k < g->count; k++)
        keep[k] = random_unit(&g->random[k]) <
                  grid_mask(&sample->reader, s->mask->cells, FULL_DETAIL, points[k]);
    keep_only(g, keep);
}

static void test_mask_shapes(const scatter *s, const trl_body *body, group *g) {
    bool keep[GROUP];
    for (size_t k = 0; k < g->count; k++)
        keep[k] = shape_at(s->mask->shapes, body, g->sites[k], ROLE_MASK, false) != NULL;
    keep_only(g, keep);
}

/* Where the land is known, its share stands for the climate and the clumps. */
static bool suits_land(const scatter *s, group *g, size_t k, trl_land land, bool suits_climate) {
    double share = land ? 1 / (1 + s->rule.clumping) : suits_climate * g->clump_shares[k];
    return random_unit(&g->random[k]) < share * s->mask->land[land];
}

static void test_buildings(prop_set *props, const scatter *s, group *g) {
    /* A tree may overhang a roof, but not by all of its crown. */
    const double share_of_crown = 0.5;
    bool keep[GROUP];
    rw_lock_begin_read(&props->lock);
    for (size_t k = 0; k < g->count; k++)
        keep[k] = !buildings_cover(
            props->buildings, site_position(&props->ground->body, g->sites[k], g->ground[k].height),
            share_of_crown * s->reach_aside);
    rw_lock_end_read(&props->lock);
    keep_only(g, keep);
}

static bool is_under_sea(sampler *sample, vector site, const ground_point *p) {
    const double beach_height = 1.8;
    return p->height < sea_level_at(sample, site) + beach_height;
}

static void test_ground(const scatter *s, sampler *sample, group *g) {
    const trl_scatter_desc *r = &s->rule;
    const trl_body *body = &sample->ground->body;
    bool keep[GROUP];
    surface_sample(sample, g->count, g->sites, g->ground);
    trl_land lands[GROUP];
    bool follows_land = scatter_follows_land(s);
    if (follows_land)
        scatter_find_lands(sample, g->count, g->sites, g->ground, lands);
    bool has_backdrop = surface_has_backdrop(sample->ground);
    for (size_t k = 0; k < g->count; k++) {
        const ground_point *p = &g->ground[k];
        g->normals[k] = site_up(body, g->sites[k]);
        /* Each has its own hardiness, so that a climate's edge is a thinning and not a line. */
        double temperature = climate_temperature(
            body_is_flat(body) ? FLAT_SINE_OF_LATITUDE : g->normals[k].z, p->height);
        temperature += random_between(&g->random[k], -TEMPERATURE_SPREAD, TEMPERATURE_SPREAD);
        double moisture = clamp(
            p->moisture + random_between(&g->random[k], -MOISTURE_SPREAD, MOISTURE_SPREAD), 0, 1);
        bool suits = within(r->temperature, temperature) && within(r->moisture, moisture);
        if (follows_land)
            suits = suits_land(s, g, k, lands[k], suits) && !is_under_sea(sample, g->sites[k], p);
        keep[k] =
            suits && !p->cleared && !(has_backdrop && p->missing) && within(r->height, p->height);
    }
    keep_only(g, keep);
}

static bool needs_slopes(const trl_scatter_desc *rule) {
    return rule->align != 0 || rule->slope[0] > 0 || rule->slope[1] < 90;
}

static double tangent_of_limit(double degrees) {
    return tan(clamp(degrees, -90, 90) * DEGREE);
}

/* For upright instances, which need no normal. Only those near a limit get their true slopes. */
static void test_guessed_slopes(const scatter *s, sampler *sample, group *g) {
    double least = s->rule.slope[0] > 0 ? tangent_of_limit(s->rule.slope[0]) : -INFINITY;
    double most = tangent_of_limit(s->rule.slope[1]);
    double tangents[GROUP];
    guess_slopes(g->guesser, g->count, g->sites, g->ground, tangents);
    bool keep[GROUP];
    size_t doubtful[GROUP];
    vector sites[GROUP];
    ground_point points[GROUP];
    size_t count = 0;
    for (size_t k = 0; k < g->count; k++) {
        double low = tangents[k] - SLOPE_DOUBT * (1 + tangents[k]);
        double high = tangents[k] + SLOPE_DOUBT * (1 + tangents[k]);
        keep[k] = low > least && high < most;
        if (keep[k] || high < least || low > most)
            continue;
        doubtful[count] = k;
        sites[count] = g->sites[k];
        points[count++] = g->ground[k];
    }
    vector normals[GROUP];
    if (count)
        surface_normals(sample, count, sites, points, 1, normals);
    for (size_t k = 0; k < count; k++)
        keep[doubtful[k]] =
            within(s->rule.slope, slope_of(site_up(&sample->ground->body, sites[k]), normals[k]));
    keep_only(g, keep);
}

static void test_slopes(const scatter *s, sampler *sample, group *g) {
    const trl_scatter_desc *r = &s->rule;
    const trl_body *body = &sample->ground->body;
    bool keep[GROUP];
    surface_normals(sample, g->count, g->sites, g->ground, 1, g->normals);
    for (size_t k = 0; k < g->count; k++)
        keep[k] = within(r->slope, slope_of(site_up(body, g->sites[k]), g->normals[k]));
    keep_only(g, keep);
}

/* It is apart from the candidate's stream, so that it can be known before the ground is. */
static double chance_for_masks(const scatter *s, uint64_t id) {
    uint64_t random = hash_pair(s->seed + 1, id);
    return random_unit(&random);
}

static void test_masks(const scatter *s, sampler *sample, group *g) {
    bool keep[GROUP];
    site_block block;
    for (size_t first = 0; first < g->count; first += BLOCK_SITES) {
        size_t count = MIN(BLOCK_SITES, g->count - first);
        rule_run(sample, s->where.program, count, g->sites + first, g->ground + first,
                 g->normals + first, &block);
        for (size_t k = 0; k < count; k++)
            keep[first + k] = chance_for_masks(s, g->id_base + g->numbers[first + k]) <
                              block.outputs[OUTPUT_SHARE][k];
    }
    keep_only(g, keep);
}

static bool masks_need_slopes(const scatter *s) {
    return s->where.program && s->where.program->inputs >> INPUT_SLOPE & 1;
}

/* The bound is of the ground as it was made, so an edit voids it. */
static double most_share_in(const scatter *s, sampler *sample, disc cell, disc wanted) {
    disc area = wanted.radius < cell.radius ? wanted : cell;
    if (!s->where.program || sampler_finds_changes(sample, area))
        return 1;
    return rule_most(sample, s->where.program, area);
}

static void test_hidden(prop_set *props, const scatter *s, group *g) {
    bool keep[GROUP];
    mutex_lock(&props->hide_lock);
    bool any = s->hidden.count > 0;
    for (size_t k = 0; k < g->count && any; k++)
        keep[k] = !map_get(&s->hidden, g->id_base + g->numbers[k]);
    mutex_unlock(&props->hide_lock);
    if (any)
        keep_only(g, keep);
}

/* Half of all tries fail, so they are made in rounds, with no branch to guess wrongly. */
static void draw_facings(group *g, vector *facings) {
    size_t pending[GROUP];
    for (size_t k = 0; k < GROUP; k++)
        pending[k] = k;
    for (size_t count = g->count, left = 0; count; count = left, left = 0)
        for (size_t k = 0; k < count; k++) {
            size_t own = pending[left] = pending[k];
            left += !random_try_direction(&g->random[own], &facings[own]);
        }
}

/* Each step is a loop of its own, so that one instance's roots overlap the next one's. */
static void plant(prop_set *props, const layer *l, group *g, sampler *sample,
                  const scatter_sink *sink) {
    const scatter *s = &l->scatter;
    const trl_body *body = &props->faces->body;
    if (s->mask && s->mask->cells)
        test_mask(s, sample, g);
    if (s->mask && s->mask->shapes)
        test_mask_shapes(s, body, g);
    test_ground(s, sample, g);
    if (props->buildings)
        test_buildings(props, s, g);
    if (s->where.program && !masks_need_slopes(s))
        test_masks(s, sample, g);
    if (g->guesser)
        test_guessed_slopes(s, sample, g);
    else if (needs_slopes(&s->rule) || masks_need_slopes(s))
        test_slopes(s, sample, g);
    if (masks_need_slopes(s))
        test_masks(s, sample, g);
    test_hidden(props, s, g);
    size_t count = g->count, variants[GROUP];
    double scales[GROUP];
    vector facings[GROUP] = {0}, ups[GROUP];
    trl_transform transforms[GROUP];
    for (size_t k = 0; k < count; k++) {
        variants[k] = (size_t)(random_unit(&g->random[k]) * (double)l->model_count);
        double chance = random_unit(&g->random[k]);
        scales[k] = s->rule.rock_cover != 0 ? rock_diameter(&s->rocks, chance) *
                                                  scale_per_size(s, &l->shapes[variants[k]])
                                            : mix(s->rule.scale[0], s->rule.scale[1], chance);
    }
    draw_facings(g, facings);
    for (size_t k = 0; k < count; k++) {
        facings[k] = normalised(facings[k]);
        ups[k] = normalised(between(site_up(body, g->sites[k]), g->normals[k], s->rule.align));
    }
    for (size_t k = 0; k < count; k++) {
        vector right = normalised(cross(facings[k], ups[k]));
        trl_transform *t = &transforms[k];
        vector_store(site_position(body, g->sites[k], g->ground[k].height), t->position);
        vector_store_floats(scaled(right, scales[k]), t->axes[0]);
        vector_store_floats(scaled(cross(ups[k], right), scales[k]), t->axes[1]);
        vector_store_floats(scaled(ups[k], scales[k]), t->axes[2]);
    }
    for (size_t k = 0; k < count; k++)
        if (!sink->take(sink->user, variants[k], &transforms[k], g->numbers[k]))
            (void)FAIL_MEMORY(&sample->reader.error);
    g->count = 0;
}

/* Moves those that their clumps keep to the group, and plants that whenever it is full. */
static void thin_out(prop_set *props, const layer *l, drawn_sites *drawn, group *g, sampler *sample,
                     const scatter_sink *sink) {
    bool is_clumped = l->scatter.rule.clumping != 0;
    bool follows_land = scatter_follows_land(&l->scatter);
    double shares[GROUP];
    if (is_clumped && drawn->count)
        find_clump_shares(sample->ground, &l->scatter, drawn, shares);
    for (size_t k = 0; k < drawn->count; k++) {
        double chance = random_unit(&drawn->random[k]);
        g->numbers[g->count] = drawn->numbers[k];
        g->random[g->count] = drawn->random[k];
        g->sites[g->count] = drawn->sites[k];
        g->clump_shares[g->count] = is_clumped ? shares[k] : 1;
        g->count += !is_clumped || follows_land || chance < shares[k];
        if (g->count == GROUP)
            plant(props, l, g, sample, sink);
    }
    drawn->count = 0;
}

/* Candidates are drawn in a square of weights, whose far half is folded onto the cell. A window
 * picks out those that may land in a disc, in fixed point, where 2^32 is 1 and wraps to 0. */
typedef struct weight_window {
    bool is_empty;
    uint32_t low[2], folded_low[2], width;
} weight_window;

static uint32_t fixed_weight(double weight) {
    return (uint32_t)(int64_t)floor(weight * 0x1p32);
}

/* A candidate's weights may yet grow by `jitter`. */
static weight_window window_of(const trl_body *body, const chunk_plane *plane, disc area,
                               double jitter) {
    const double drift = 1e-4; /* of the fixed point, over all candidates */
    weight_square around = chunk_weights_around(body, plane, area);
    double b = around.toward_1;
    double c = around.toward_2;
    double half = around.half + drift;
    if (!(2 * half + jitter < 1))
        return (weight_window){.width = UINT32_MAX};
    double before = half + jitter;
    return (weight_window){b < -half || c < -half || b + c > 1 + 2 * half,
                           {fixed_weight(b - before), fixed_weight(c - before)},
                           {fixed_weight(-b - before), fixed_weight(-c - before)},
                           fixed_weight(half + before)};
}

static bool window_holds(const weight_window *w, uint32_t b, uint32_t c) {
    return ((b - w->low[0] <= w->width) & (c - w->low[1] <= w->width)) |
           ((b - w->folded_low[0] <= w->width) & (c - w->folded_low[1] <= w->width));
}

void scatter_plant(prop_set *props, const layer *l, const trl_chunk *cell, sampler *sample,
                   const scatter_sink *sink) {
    const scatter *s = &l->scatter;
    const trl_body *body = &props->faces->body;
    trl_face_frame face = scatter_face(props->faces, cell->face);
    chunk_plane plane = chunk_plane_on(&face, cell);
    group g = {.id_base = scatter_id_base(cell)};
    drawn_sites drawn = {0};
    uint64_t random = hash_pair(s->seed, g.id_base >> SCATTER_INDEX_BITS);
    uint32_t count = candidate_count(props, s, &plane, &random);
    double shift_b = random_unit(&random);
    double shift_c = random_unit(&random);
    double jitter = 0.6 / sqrt(count + 1.0);
    weight_window window = window_of(body, &plane, sink->area, jitter);
    g.most_share =
        window.is_empty ? 0 : most_share_in(s, sample, chunk_disc(body, &plane), sink->area);
    if (g.most_share <= 0)
        return;
    slope_guesser guesser;
    bool may_guess = s->rule.align == 0 && needs_slopes(&s->rule) && count >= FEWEST_FOR_GUESSES &&
                     window.width == UINT32_MAX;
    if (may_guess && slope_guesser_init(&guesser, sample, chunk_disc(body, &plane)))
        g.guesser = &guesser;
    const uint32_t first[2] = {fixed_weight(shift_b), fixed_weight(shift_c)};
    const uint32_t step[2] = {fixed_weight(R2_STEP_B), fixed_weight(R2_STEP_C)};
    for (uint32_t k = 0; k < count && !reader_failed(&sample->reader); k++) {
        if (!window_holds(&window, first[0] + k * step[0], first[1] + k * step[1]))
            continue;
        if (g.most_share < 1 && chance_for_masks(s, g.id_base + k) >= g.most_share)
            continue;
        uint64_t own = hash_pair(random, k);
        double b = shift_b + k * R2_STEP_B + jitter * random_unit(&own);
        double c = shift_c + k * R2_STEP_C + jitter * random_unit(&own);
        b -= floor(b);
        c -= floor(c);
        /* Folded with no branch, which would be guessed wrongly half of the time. */
        double fold = b + c > 1;
        vector site = chunk_site(body, &plane, fabs(fold - b), fabs(fold - c));
        if (sink->wants && !sink->wants(sink->user, site))
            continue;
        drawn.numbers[drawn.count] = k;
        drawn.random[drawn.count] = own;
        drawn.sites[drawn.count] = site;
        if (++drawn.count == GROUP)
            thin_out(props, l, &drawn, &g, sample, sink);
    }
    thin_out(props, l, &drawn, &g, sample, sink);
    plant(props, l, &g, sample, sink);
}

typedef struct batch_filler {
    const trl_host *host;
    batch *batches;
    size_t likely_most; /* of the cell's instances in one batch */
} batch_filler;

static bool put_in_batch(void *user, size_t variant, const trl_transform *transform,
                         uint32_t number) {
    const batch_filler *filler = user;
    batch *b = &filler->batches[variant];
    if (!batch_reserve(filler->host, b, MAX(b->instances.count + 1, filler->likely_most)))
        return false;
    batch_put(b, b->instances.count, transform, number);
    return true;
}

void scatter_fill(prop_set *props, const layer *l, const trl_chunk *cell, sampler *sample,
                  batch *batches) {
    const trl_body *body = &props->faces->body;
    trl_face_frame face = scatter_face(props->faces, cell->face);
    chunk_plane plane = chunk_plane_on(&face, cell);
    vector middle = chunk_site(body, &plane, 1.0 / 3, 1.0 / 3);
    ground_point there;
    surface_sample(sample, 1, &middle, &there);
    for (size_t k = 0; k < l->model_count; k++) {
        batch_start(&batches[k], l, k, site_position(body, middle, there.unedited),
                    props->next_key++);
        batches[k].id_base = scatter_id_base(cell);
    }
    uint64_t random = hash_pair(l->scatter.seed, batches->id_base >> SCATTER_INDEX_BITS);
    uint32_t count = candidate_count(props, &l->scatter, &plane, &random);
    double mean = count / (double)l->model_count;
    batch_filler filler = {props->pools.host, batches,
                           (size_t)lesser(count + 1, mean + 4 * sqrt(mean))};
    scatter_sink sink = {{middle, INFINITY}, .take = put_in_batch, .user = &filler};
    scatter_plant(props, l, cell, sample, &sink);
    bool is_tinted = scatter_follows_land(&l->scatter) && sample->ground->imagery.count;
    for (size_t k = 0; k < l->model_count && is_tinted; k++)
        scatter_tint(sample, l->shapes[k].mean_colour, &batches[k]);
}
