/* Stacks of layers, compiled and run: their values, their bounds, and what is refused. */
#include "base/lanes.h"
#include "layers/bounds.h"
#include "layers/graph.h"
#include "support/check.h"

#include <string.h>

#define MOST_LAYERS 5

static const trl_host plain_host = {.struct_size = sizeof plain_host};
static const trl_body flat_ground = {0};
static site_block block;

static trl_status compile(trl_relief_layer *layers, size_t count, layer_program **program,
                          trl_error *error) {
    for (size_t k = 0; k < count; k++)
        TRY(layer_check(&layers[k], &flat_ground, error));
    layer_graph g;
    graph_init(&g, &plain_host, &flat_ground, 1, 1);
    trl_status status = graph_add_layers(&g, layers, count, false, error);
    layer_step height = output_step(OUTPUT_HEIGHT, g.sums.height);
    if (status == TRL_OK)
        status = program_make(&g, &height, 1, program, error);
    graph_free(&g);
    return status;
}

/* BLOCK_SITES of them, going east. They last until the next call. */
static const double *heights_from(const layer_program *p, double x, double y, double spacing) {
    vector sites[BLOCK_SITES];
    for (int k = 0; k < BLOCK_SITES; k++)
        sites[k] = (vector){x + k * spacing, y, 0};
    block_start(&block, &flat_ground, BLOCK_SITES, sites);
    program_run(p, &block);
    return block.outputs[OUTPUT_HEIGHT];
}

TEST(a_curve_of_a_distance_makes_a_cone) {
    const double flank[][2] = {{0, 1}, {4000, 0}};
    trl_relief_layer layers[] = {{.name = "from_peak", .kind = TRL_LANDFORM_DISTANCE, .size = 1},
                                 {.kind = TRL_LANDFORM_CURVE,
                                  .of = (const char *[]){"from_peak"},
                                  .of_count = 1,
                                  .points = flank,
                                  .point_count = 2,
                                  .height = 1000}};
    layer_program *p = NULL;
    OK(compile(layers, COUNT_OF(layers), &p, &error));
    const double *heights = heights_from(p, 1200, 900, 100);
    for (int k = 0; k < BLOCK_SITES; k++)
        NEAR(heights[k], 1000 - (hypot(1200 + 100 * k, 900) - layers[0].size) / 4, 0.01);
    NEAR(*heights_from(p, 9000, 0, 1), 0, 0.01);
    host_free(&plain_host, p);
}

static uint32_t pick(uint64_t *seed, uint32_t choices) {
    return (uint32_t)(random_unit(seed) * choices);
}

static layer_program *random_stack(uint64_t *seed) {
    static const trl_landform kinds[] = {
        TRL_LANDFORM_NOISE,    TRL_LANDFORM_RIDGES,  TRL_LANDFORM_BILLOWS,
        TRL_LANDFORM_BLOCKS,   TRL_LANDFORM_DUNES,   TRL_LANDFORM_STRATA,
        TRL_LANDFORM_TERRACES, TRL_LANDFORM_EROSION, TRL_LANDFORM_CRATERS};
    static const trl_mask masks[] = {{"height", -20, 30}, {"slope", 3, 20}};
    trl_relief_layer layers[MOST_LAYERS] = {0};
    size_t count = 1 + pick(seed, MOST_LAYERS);
    for (trl_relief_layer *layer = layers; layer < layers + count; layer++) {
        layer->kind = kinds[pick(seed, COUNT_OF(kinds))];
        layer->seed = pick(seed, 1000);
        layer->size = 64 << pick(seed, 8);
        layer->smallest = layer->size / (1 << pick(seed, 4));
        layer->density = 0.03;
        layer->height = layer->kind < TRL_LANDFORM_TERRACES ? 0.15 * layer->size : 0;
        layer->masks = &masks[pick(seed, COUNT_OF(masks))];
        layer->mask_count = layer > layers ? pick(seed, 2) : 0;
    }
    layer_program *p = NULL;
    OK(compile(layers, count, &p, &error));
    return p;
}

TEST(random_stacks_stay_within_their_range_and_steepness) {
    const double spacing = 0.25;
    uint64_t seed = 1;
    for (int stack = 0; stack < 100; stack++) {
        layer_program *p = random_stack(&seed);
        static spreads all;
        spreads_start(&all, (vector){0}, INFINITY, 1, false);
        program_bound(p, NULL, 0, &all, NULL);
        spread bound = all.outputs[OUTPUT_HEIGHT];
        for (int row = 0; row < 100; row++) {
            double x = pick(&seed, 200000);
            const double *heights = heights_from(p, x, pick(&seed, 200000), spacing);
            for (int k = 1; k < BLOCK_SITES; k++) {
                CHECK(heights[k] > bound.low - 1e-4 && heights[k] < bound.high + 1e-4,
                      "stack %d reaches %g, outside %g to %g", stack, heights[k], bound.low,
                      bound.high);
                CHECK(fabs(heights[k] - heights[k - 1]) < bound.steep * spacing + 1e-6,
                      "stack %d is steeper than %g", stack, bound.steep);
            }
        }
        host_free(&plain_host, p);
    }
}

TEST(all_widths_of_lanes_give_the_same_bits) {
    if (processor_lanes() == 1)
        skip();
    uint64_t seed = 2;
    for (int stack = 0; stack < 100; stack++) {
        layer_program *p = random_stack(&seed);
        double scalar[BLOCK_SITES];
        memcpy(scalar, heights_from(p, -700, 333, 211), sizeof scalar);
        for (p->lanes = 4; p->lanes <= processor_lanes(); p->lanes *= 2)
            assert_memory_equal(heights_from(p, -700, 333, 211), scalar, sizeof scalar);
        host_free(&plain_host, p);
    }
}

TEST(cycles_and_unknown_names_are_refused_by_name) {
    trl_relief_layer layers[] = {
        {.name = "fells",
         .size = 100,
         .height = 1,
         .masks = &(trl_mask){.by = "dales"},
         .mask_count = 1},
        {.name = "dales", .size = 100, .masks = &(trl_mask){.by = "fells"}, .mask_count = 1}};
    layer_program *p = NULL;
    FAILS(compile(layers, 2, &p, &error), TRL_ERROR_ARGUMENT, "cycle");
    FAILS(compile(layers, 2, &p, &error), TRL_ERROR_ARGUMENT, "dales");
    FAILS(compile(layers, 1, &p, &error), TRL_ERROR_ARGUMENT, "fells");
    FAILS(compile(layers, 1, &p, &error), TRL_ERROR_ARGUMENT, "dales");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_curve_of_a_distance_makes_a_cone),
        cmocka_unit_test(random_stacks_stay_within_their_range_and_steepness),
        cmocka_unit_test(all_widths_of_lanes_give_the_same_bits),
        cmocka_unit_test(cycles_and_unknown_names_are_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
