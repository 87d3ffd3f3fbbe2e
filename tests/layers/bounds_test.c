/* Whatever layers make, their bounds hold it, and a chunk's job gives what queries do. */
#include "support/stacks.h"
#include "terrain/survey.h"
#include "vulkan/ground/sampling.h"
#include "world/world.h"

#define POINTS 64
#define DEEPEST_LEVEL 23 /* its chunks are a metre across on the Earth */

/* More are tried by setting STACKS. */
static uint64_t stack_count(void) {
    const char *wanted = getenv("STACKS");
    return wanted ? strtoull(wanted, NULL, 10) : 15;
}

static double dales(double lon, double lat) {
    return 300 * sin(lon * 200) * cos(lat * 310) + 20 * sin(lon * 2000 + lat * 1500);
}

typedef void ground_check(trl_world *world, const char *name, double spread);

/* Places lie within `spread` degrees of 0, 0, or a hundred times as many kilometres. */
static void check_all(ground_check *check) {
    formula f = formula_around(dales, 0, 0, 100, 0.0008);
    trl_source source = formula_source(&f);
    for (uint64_t seed = 1; seed <= stack_count(); seed++) {
        const trl_body bodies[] = {EARTH_BODY, FLAT_BODY, WGS84_BODY};
        bool is_measured = seed % 3 == 0;
        trl_world *world = world_of_stack((trl_world_desc){.body = bodies[seed % 3],
                                                           .elevation = &source,
                                                           .elevation_count = is_measured},
                                          seed);
        char name[32];
        snprintf(name, sizeof name, "stack %d", (int)seed);
        check(world, name, is_measured ? 0.045 : 89);
        trl_world_destroy(world);
    }
    const char *const presets[] = {"earthlike2", "moonlike2", "marslike"};
    for (size_t k = 0; k < COUNT_OF(presets); k++) {
        trl_world *world = world_of_preset(presets[k], false, NULL);
        for (uint64_t round = 0; round < stack_count() / 5; round++)
            check(world, presets[k], 89 - (double)round / 64);
        trl_world_destroy(world);
    }
}

static vector random_site(const trl_world *world, double spread, uint64_t *random) {
    const trl_body *body = trl_world_body(world);
    spread *= body_is_flat(body) ? 1e4 : 1;
    double at[2] = {random_between(random, -spread, spread), 0};
    at[1] = random_between(random, -spread, spread);
    return site_of_place(body, at);
}

static void check_deviation(trl_world *world, const char *name, double spread) {
    const trl_body *body = trl_world_body(world);
    uint64_t random = hash_text((uint64_t)(spread * 64), name);
    sampler s;
    sampler_open(&s, &world->ground);
    for (int trial = 0; trial < 60; trial++) {
        disc area = {random_site(world, spread, &random), ldexp(0.05, trial % 20)};
        double span = area.radius * (trial % 2 ? 1 : 0.06);
        source_range range = surface_range(&s, area, span / 16);
        range.cells *= span / (2 * area.radius);
        double bound = surface_deviation(&s, area, &range, span) + 1e-6;
        for (int k = 0; k < POINTS / 4; k++) {
            vector middle = add_scaled(area.centre, random_direction(&random), area.radius / 2);
            vector half = scaled(random_direction(&random), span / 2);
            const vector sites[3] = {site_through(body, subtract(middle, half)),
                                     site_through(body, add(middle, half)),
                                     site_through(body, middle)};
            ground_point p[3];
            surface_sample(&s, 3, sites, p);
            double stray = fabs((p[0].height + p[1].height) / 2 - p[2].height);
            CHECK(stray <= bound, "%s strays by %g over %g m, past %g", name, stray, span, bound);
            CHECK(range.any ||
                      (p->height >= world->ground.land.low && p->height <= world->ground.land.high),
                  "%s reaches %g", name, p->height);
        }
    }
    OK(sampler_close(&s, &error));
}

TEST(chords_stray_no_more_than_is_said) {
    check_all(check_deviation);
}

static trl_chunk_gpu chunk_around(const trl_world *world, vector site, uint32_t level) {
    const trl_body *body = trl_world_body(world);
    trl_chunk chunk = {0};
    trl_chunk_gpu best = {0};
    for (uint32_t step = 0; step <= level; step++) {
        trl_chunk parent = chunk;
        double nearest = INFINITY;
        for (uint32_t k = 0; k < (step ? 4 : world->faces.count); k++) {
            trl_chunk own = step ? trl_chunk_child(&parent, k) : trl_chunk_root(k);
            trl_chunk_gpu placed =
                trl_chunk_gpu_from_chunk(&world->faces.frames[own.face], &own, 0, CHUNK_RES);
            chunk_plane plane = chunk_plane_of(&placed);
            double away = distance(chunk_site(body, &plane, 1.0 / 3, 1.0 / 3), site);
            if (away < nearest) {
                nearest = away;
                chunk = own;
                best = placed;
            }
        }
    }
    return best;
}

static void check_chunks(trl_world *world, const char *name, double spread) {
    static survey_scratch scratch;
    uint64_t random = hash_text((uint64_t)(spread * 64), name);
    word_array words = {0};
    sampler s;
    sampler_open(&s, &world->ground);
    for (uint32_t trial = 0; trial < DEEPEST_LEVEL + 8; trial++) {
        trl_chunk_gpu chunk =
            chunk_around(world, random_site(world, spread, &random), MIN(trial, DEEPEST_LEVEL));
        chunk_measures m;
        words.count = 0;
        survey_chunk(&s, &world->faces, &chunk, &scratch, &m, &words);
        terrain_upload upload = {.words = words.items, .count = words.count};
        uint32_t *sampled = malloc(sampled_job_words(&upload) * sizeof *sampled);
        sample_job(&world->ground, world->ground.land.lanes, &chunk, &upload, sampled);
        const float *heights = (const float *)sampled + ((const chunk_job *)sampled)->heights;
        chunk_plane plane = chunk_plane_of(&chunk);
        for (int k = 0; k < POINTS; k++) {
            uint32_t i = (uint32_t)(random_unit(&random) * (m.samples + 1));
            uint32_t j = (uint32_t)(random_unit(&random) * (m.samples + 1 - i));
            vector site = chunk_site(trl_world_body(world), &plane, (double)i / m.samples,
                                     (double)j / m.samples);
            ground_point p;
            surface_sample(&s, 1, &site, &p);
            CHECK(p.height >= m.low - 1e-6 && p.height <= m.high + 1e-6,
                  "%s, level %u: %g is outside %g to %g", name, chunk.level, p.height, m.low,
                  m.high);
            double off = (double)m.anchor_height +
                         heights[grid_index(m.samples + 3u, i + 1, j + 1)] - p.height;
            CHECK(m.edge > 4 || fabs(off) < 0.005, "%s, level %u: its job is off by %g", name,
                  chunk.level, off);
        }
        free(sampled);
    }
    OK(sampler_close(&s, &error));
    ARRAY_FREE(&world->host, &words);
}

TEST(chunks_hold_the_ground_and_small_ones_match_it_to_5_mm) {
    check_all(check_chunks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chords_stray_no_more_than_is_said),
        cmocka_unit_test(chunks_hold_the_ground_and_small_ones_match_it_to_5_mm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
