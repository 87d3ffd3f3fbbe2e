/* Awkward ground, and real ground, is drawn whole and in its place. */
#include "support/pictures.h"

#include <terrella/io.h>

static void check_frame(const trl_world *world, trl_renderer *renderer, trl_frame frame,
                        const char *what) {
    accuracy found = accuracy_of(world, &frame.camera, draw(renderer, frame));
    CHECK(found.within_pixel >= 0.99 && !found.holes, "%s: %g within a pixel, %zu holes", what,
          found.within_pixel, found.holes);
}

static trl_world *file_world(const char *name) {
    trl_source source = TRL_INIT(trl_source);
    OK(trl_raster_open(
        &(trl_raster_desc){.struct_size = sizeof(trl_raster_desc), .file = data_file(name)},
        &source, &error));
    return quiet_world(EARTH_BODY, TRL_RELIEF_NONE, &source);
}

TEST(the_earth_from_orbit_and_from_30_km) {
    trl_world *world = file_world("elevation/earth_etopo5.tif");
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    check_frame(world, renderer, shot_of(world, 640, 360, (double[]){25, 85}, 9e6, 0, -90),
                "orbit");
    check_frame(world, renderer, shot_of(world, 640, 360, (double[]){26.5, 86}, 3e4, 10, -15),
                "30 km");
    finish(renderer, world);
}

TEST(a_hundred_thousand_boulders_on_real_ground) {
    enum { COUNT = 100000 };
    trl_world *world = file_world("elevation/bigtujunga.tif");
    trl_model_file_desc desc = {.struct_size = sizeof desc,
                                .file = data_file("models/boulder_01/boulder_01_1k.gltf"),
                                .lod_levels = TRL_MAX_LOD_LEVELS};
    trl_model model;
    trl_layer layer;
    OK(trl_world_load_model(world, &desc, &model, &error));
    OK(trl_world_add_props(world, model, 0, &layer, &error));
    uint64_t random = 1;
    for (int k = 0; k < COUNT; k++) {
        double at[2] = {random_between(&random, 34.29, 34.35),
                        random_between(&random, -118.18, -118.12)};
        trl_transform t =
            trl_transform_from_place(trl_world_body(world), at, world_height(world, at[0], at[1]),
                                     k, random_between(&random, 1, 6));
        OK(trl_world_add_instances(world, layer, 1, &t, NULL, &error));
    }
    trl_frame frame = shot_of(world, 640, 360, (double[]){34.294, -118.15}, 40, 10, -8);
    trl_renderer *compute = renderer_of(world, COMPUTE), *hardware = renderer_of(world, HARDWARE);
    check_frame(world, compute, frame, "boulders");
    const trl_picture *p = draw(compute, frame);
    assert_int_equal(p->instances_resident, COUNT);
    assert_true(count_ids(p, TRL_ID_FIRST_LAYER) > 3000);
    NEAR(agreement(p, draw(hardware, frame)), 1, 0.002);
    finish(hardware, NULL);
    finish(compute, world);
}

static double ripples(double lon, double lat) {
    return 900 + 700 * sin(lon * DEGREE * 3) * cos(lat * DEGREE) * sin(lat * 2) + 60 * sin(lon * 5);
}

TEST(both_poles_of_a_global_raster_are_whole) {
    formula f = formula_global(ripples, 360);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (int sign = -1; sign <= 1; sign += 2) {
        trl_frame down = shot_of(world, 160, 90, (double[]){90 * sign, 0}, 3000, 0, -90);
        check_frame(world, renderer, down, "straight down");
        assert_int_equal(count_ids(draw(renderer, down), TRL_ID_GROUND), 160 * 90);
        check_frame(
            world, renderer,
            shot_of(world, 160, 90, (double[]){89.98 * sign, 40}, 200, sign > 0 ? 0 : 180, -10),
            "low");
    }
    finish(renderer, world);
}

static void check_culling_changes_nothing(trl_renderer *renderer, trl_frame frame) {
    trl_picture *culled = keep(draw(renderer, frame));
    for (frame.cull = TRL_CULL_FRUSTUM; frame.cull <= TRL_CULL_NONE; frame.cull++) {
        const trl_picture *p = draw(renderer, frame);
        assert_true(identical(culled, p));
        assert_true(frame.cull == TRL_CULL_NONE ? p->chunks > culled->chunks
                                                : p->chunks >= culled->chunks);
    }
    free(culled);
}

static double spike(double lon, double lat) {
    return fabs(lon - 20.0025) < 0.002 && fabs(lat - 10.0025) < 0.002 ? 3000 : 0;
}

TEST(the_tip_of_a_spike_shows_over_the_horizon_and_at_the_edge_of_the_view) {
    formula f = formula_around(spike, 20, 10, 400, 0.005);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    /* From 150 km the sphere hides its lower half; from 5 km the frame holds only its tip. */
    trl_frame far = shot_of(world, 160, 90, (double[]){8.65, 20.0025}, 10, 0, 0),
              near = shot_of(world, 160, 90, (double[]){9.9575, 20.0025}, 10, 0, 50);
    far.camera.fx = far.camera.fy = 4000;
    const trl_picture *p = draw(renderer, far);
    size_t beyond = 0;
    for (size_t k = 0; k < pixel_count(p); k++)
        beyond += p->depth[k] > 1.4e5;
    assert_true(beyond > 100);
    assert_true(count_ids(draw(renderer, near), TRL_ID_GROUND) > 5);
    check_culling_changes_nothing(renderer, far);
    check_culling_changes_nothing(renderer, near);
    finish(renderer, world);
}

static double basin(double lon, double lat) {
    return -400 + 30 * sin(lon * 40) * sin(lat * 40);
}

TEST(a_basin_below_the_sphere_is_not_culled) {
    formula f = formula_around(basin, 35.5, 31.5, 300, 0.01);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 160, 90, (double[]){31.5, 35.5}, 50, 70, -3);
    check_frame(world, renderer, frame, "basin");
    assert_true(count_ids(draw(renderer, frame), TRL_ID_GROUND) > (size_t)160 * 45);
    check_culling_changes_nothing(renderer, frame);
    finish(renderer, world);
}

static double saddle(double x, double y) {
    return 100 + x * y / 50;
}

TEST(ray_collider_and_depth_agree_in_the_middle_of_a_saddle) {
    formula f = formula_around(saddle, 0, 0, 16, 10);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const double at[2] = {10, 20};
    trl_frame frame = shot_of(world, 33, 33, at, 8, 0, -90);
    frame.camera.fx = frame.camera.fy = 869;
    trl_collider *collider;
    OK(trl_world_collider(world, (double[]){9, 19}, 2, 2, &collider, &error));
    double on_mesh =
        collider->origin[2] + (collider->vertices[4][2] + collider->vertices[8][2]) / 2;
    NEAR(world_hit(world, vector_of(frame.camera.position), (vector){0, 0, -1}, 0).position[2],
         saddle(10, 20), 0.001);
    NEAR(frame.camera.position[2] - draw(renderer, frame)->depth[16 * 33 + 16], saddle(10, 20),
         8.0 / 869);
    NEAR(on_mesh, saddle(10, 20), collider->error);
    trl_collider_free(collider);
    finish(renderer, world);
}

TEST(edits_and_holes_are_drawn_as_queried_and_come_out_again) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_ISLAND, NULL);
    trl_renderer *compute = renderer_of(world, COMPUTE), *hardware = renderer_of(world, HARDWARE);
    trl_frame frame = shot_of(world, 240, 135, (double[]){2000, -3100}, 70, 0, -38);
    trl_picture *before = keep(draw(compute, frame));
    trl_edit pad = world_circle(world, TRL_EDIT_FLATTEN, 2020, -3010, 15,
                                world_height(world, 2020, -3010) + 6, 10);
    trl_edit hole = world_circle(world, TRL_EDIT_HOLE, 1975, -3020, 9, 0, 0);
    const trl_picture *p = draw(compute, frame);
    size_t open = count_ids(p, TRL_ID_SKY), wrong = 0;
    for (size_t k = 0; k < pixel_count(p); k++)
        if (p->ids[3 * k] == TRL_ID_SKY || k % 7 == 0)
            wrong +=
                (p->ids[3 * k] == TRL_ID_SKY) != (world_hit(world, vector_of(frame.camera.position),
                                                            pixel_direction(&frame.camera, k), 0)
                                                      .kind == TRL_HIT_NOTHING);
    CHECK(open > 200 && wrong < open / 10,
          "%zu pixels look through the hole, and %zu disagree with rays", open, wrong);
    assert_true(p->chunks_realized < before->chunks_realized);
    assert_true(accuracy_of(world, &frame.camera, p).within_pixel >= 0.99);
    NEAR(agreement(p, draw(hardware, frame)), 1, 0.002);
    OK(trl_world_remove_edit(world, pad, &error));
    OK(trl_world_remove_edit(world, hole, &error));
    assert_true(identical(before, draw(compute, frame)));
    free(before);
    finish(hardware, NULL);
    finish(compute, world);
}

static double no_height(double x, double y) {
    return (void)x, (void)y, 0;
}

/* From west to east. The last is there to tell the channels apart. */
#define STRIPES 5
#define STRIPE_CELLS 12
static const uint8_t stripes[STRIPES][4] = {
    {0, 0, 0, 255}, {90, 0, 0, 255}, {188, 0, 0, 255}, {255, 0, 0, 255}, {0, 0, 137, 255}};

static trl_status read_stripes(void *user, const trl_window *window, void *cells,
                               trl_error *error) {
    (void)user;
    (void)error;
    for (size_t k = 0; k < (size_t)window->width * window->height; k++)
        memcpy((uint8_t *)cells + 4 * k, stripes[(window->x + k % window->width) / STRIPE_CELLS],
               4);
    return TRL_OK;
}

/* IEC 61966-2-1, above its toe. */
static double decoded(uint8_t srgb) {
    return pow((srgb / 255.0 + 0.055) / 1.055, 2.4);
}

/* Whatever lights the ground, radiance is linear in albedo. So black and white give the scale. */
TEST(imagery_is_draped_in_place_and_decoded_from_srgb) {
    formula f = formula_around(no_height, 0, 0, STRIPES * STRIPE_CELLS, 1000);
    trl_source imagery = formula_source(&f);
    imagery.read = read_stripes;
    trl_world *world;
    OK(trl_world_create(&(trl_world_desc){.struct_size = sizeof(trl_world_desc),
                                          .imagery = &imagery,
                                          .imagery_count = 1},
                        &world, &error));
    set_effects(world, false, false, false);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    /* A pixel to a cell, from so high that the stripes are all seen from straight above. */
    const double height = 2e6;
    trl_frame frame = shot_of(world, STRIPES * STRIPE_CELLS, 3, (double[]){0, 0}, height, 0, -90);
    frame.camera.fx = height / 1000;
    frame.camera.fy = height / 1000;
    frame.sun[2] = 1;
    const trl_picture *p = draw(renderer, frame);
    vector light[STRIPES];
    for (size_t k = 0; k < STRIPES; k++)
        light[k] =
            vector_of_floats(p->radiance + 3 * (p->width + k * STRIPE_CELLS + STRIPE_CELLS / 2));

    double black = light[0].x;
    double white = light[3].x - black;
    for (size_t k = 1; k <= 2; k++)
        NEAR((light[k].x - black) / white, decoded(stripes[k][0]), 0.001);
    /* The header promises 1 for white that faces the sun, and the sky can only add to that. */
    assert_true(black < 0.01 && white >= 1);
    assert_true(light[3].z < 0.01 && light[4].x < 0.01 && light[4].z >= decoded(stripes[4][2]));
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_earth_from_orbit_and_from_30_km),
        cmocka_unit_test(a_hundred_thousand_boulders_on_real_ground),
        cmocka_unit_test(both_poles_of_a_global_raster_are_whole),
        cmocka_unit_test(the_tip_of_a_spike_shows_over_the_horizon_and_at_the_edge_of_the_view),
        cmocka_unit_test(a_basin_below_the_sphere_is_not_culled),
        cmocka_unit_test(ray_collider_and_depth_agree_in_the_middle_of_a_saddle),
        cmocka_unit_test(edits_and_holes_are_drawn_as_queried_and_come_out_again),
        cmocka_unit_test(imagery_is_draped_in_place_and_decoded_from_srgb)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
