/* The relief as the CPU runs it for a software driver, in floats, against the relief in double. */
#include "support/worlds.h"
#include "vulkan/ground/sampling.h"

#include "base/lanes.h"

#include <stdlib.h>
#include <string.h>

#define FOLDING_ERROR 0.005 /* metres */

static uint32_t *sampled_in(const terrain *t, size_t chunk, uint32_t lanes) {
    const terrain_upload *job = &t->uploads.items[chunk];
    uint32_t *words = calloc(sampled_job_words(job), sizeof *words);
    assert_non_null(words);
    sample_job(t->ground, lanes, &t->new_chunks.items[chunk], job, words);
    return words;
}

static void check_against_doubles(const terrain *t, size_t chunk, const uint32_t *words) {
    const chunk_job *job = (const chunk_job *)words;
    const relief_job *octaves = (const relief_job *)(words + job->land);
    const trl_chunk_gpu *descriptor = &t->new_chunks.items[chunk];
    chunk_plane plane = chunk_plane_of(descriptor);
    double spacing = faces_edge(t->faces, descriptor->level) / job->samples;
    const uint32_t stride = 7;
    for (uint32_t i = 0; i <= job->samples; i += stride)
        for (uint32_t j = 0; i + j <= job->samples; j += stride) {
            vector site = chunk_site(&t->ground->body, &plane, (double)i / job->samples,
                                     (double)j / job->samples);
            relief_value truth = {0};
            relief_run(&t->ground->land, 0, octaves->last, 1, &site, NULL, &truth);
            uint32_t k = grid_index(job->samples + 3, i + 1, j + 1);
            float height;
            int16_t traits[2];
            memcpy(&height, words + job->heights + k, sizeof height);
            memcpy(traits, words + job->weights + k, sizeof traits);
            NEAR((double)job->site.w + height, truth.height, FOLDING_ERROR + 0.002 * spacing);
            NEAR(traits[0] * TRAIT_RANGE / INT16_MAX, truth.moisture, 0.002);
            NEAR(traits[1] * TRAIT_RANGE / INT16_MAX, truth.crest, 0.002);
        }
}

static void check_chunk(const terrain *t, size_t chunk) {
    uint32_t *plain = sampled_in(t, chunk, 1);
    check_against_doubles(t, chunk, plain);
    size_t bytes = sampled_job_words(&t->uploads.items[chunk]) * sizeof *plain;
    for (uint32_t lanes = 4; lanes <= processor_lanes(); lanes *= 2) {
        uint32_t *wide = sampled_in(t, chunk, lanes);
        assert_true(memcmp(plain, wide, bytes) == 0);
        free(wide);
    }
    free(plain);
}

TEST(samples_are_true_at_every_level_and_the_same_in_any_lanes) {
    const struct {
        trl_body body;
        trl_relief relief;
        double at[2];
    } cases[] = {{EARTH_BODY, TRL_RELIEF_EARTHLIKE, {45.62, -96.2}},
                 {WGS84_BODY, TRL_RELIEF_MOONLIKE, {10, 10}},
                 {FLAT_BODY, TRL_RELIEF_ISLAND, {900, -1500}}};
    const size_t chunks_apart = 5;
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        trl_world *world = world_of(cases[k].body, cases[k].relief, NULL, 0);
        trl_view *view = view_of(world, 8192, 0);
        trl_frame frame = frame_over(world, cases[k].at[0], cases[k].at[1], 2, -40);
        frame.settle = true;
        size_t checked = 0;
        const trl_plan *plan;
        do {
            OK(trl_view_update(view, &frame, &plan, &error));
            const terrain *t = view_drawing(view, 0).terrain;
            for (size_t chunk = 0; chunk < t->new_chunks.count; chunk += chunks_apart, checked++)
                check_chunk(t, chunk);
        } while (!plan->settled);
        assert_true(checked > 20);
        trl_view_destroy(view);
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_are_true_at_every_level_and_the_same_in_any_lanes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
