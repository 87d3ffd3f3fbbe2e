/* Ground is drawn wherever it is: below the datum, far out on flat ground, and over the poles. */
#include "support/pictures.h"

#define WIDTH 160
#define HEIGHT 120

static const trl_picture *draw_true_ground(trl_world *world, trl_renderer *renderer,
                                           trl_frame frame) {
    const trl_picture *p = draw(renderer, frame);
    accuracy found = accuracy_of(world, &frame.camera, p);
    CHECK(count_ids(p, TRL_ID_GROUND) == pixel_count(p), "%zu pixels are ground",
          count_ids(p, TRL_ID_GROUND));
    CHECK(found.within_pixel >= 0.99, "%g within a pixel", found.within_pixel);
    return p;
}

static double crater_floor(double x, double y) {
    return -4450 + 0.5 * sin(x * 3000) * cos(y * 2000);
}

static double sea_floor(double x, double y) {
    return -4450 + 0.5 * sin(x / 20) * cos(y / 30);
}

static double mean_green(const trl_picture *p) {
    double sum = 0;
    for (size_t k = 0; k < pixel_count(p); k++)
        sum += p->colour[4 * k + 1];
    return sum / (double)pixel_count(p);
}

TEST(a_site_below_the_datum_is_seen_from_outside_it_in_sunlight) {
    const trl_body bodies[] = {{TRL_MARS_RADIUS, 0}, FLAT_BODY};
    formula sites[] = {formula_around(crater_floor, 0, 0, 100, 5e-5),
                       formula_around(sea_floor, 0, 0, 100, 3)};
    const double south_of_it[][2] = {{-0.005, 0}, {0, -300}};
    for (size_t k = 0; k < COUNT_OF(bodies); k++) {
        trl_source source = formula_source(&sites[k]);
        source.lowers_bare_ground = true;
        trl_world *world = quiet_world(bodies[k], TRL_RELIEF_NONE, &source);
        trl_renderer *renderer = renderer_of(world, COMPUTE);
        trl_frame frame = shot_of(world, WIDTH, HEIGHT, south_of_it[k], 300, 0, -45);
        const trl_picture *p = draw_true_ground(world, renderer, frame);
        NEAR(p->depth[HEIGHT / 2 * WIDTH + WIDTH / 2], 300 * sqrt(2), 5);
        double unshaded = mean_green(p);
        set_effects(world, true, false, false);
        NEAR(mean_green(draw(renderer, frame)), unshaded, 1);
        finish(renderer, world);
    }
}

TEST(flat_ground_is_drawn_at_every_place_whatever_came_before) {
    const double places[][2] = {{500000, 9000000}, {-2e7, 2e7}, {0.9999e8, -0.9999e8}, {100, 200}};
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_EARTHLIKE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame first = shot_of(world, WIDTH, HEIGHT, places[0], 10, 0, -70);
    trl_picture *kept = keep(draw_true_ground(world, renderer, first));
    for (size_t k = 1; k < COUNT_OF(places); k++)
        draw_true_ground(world, renderer, shot_of(world, WIDTH, HEIGHT, places[k], 10, 0, -70));
    assert_true(identical(kept, draw(renderer, first)));
    free(kept);
    finish(renderer, world);
}

TEST(flat_ground_fills_the_picture_from_any_height) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const double heights[] = {1e5, 3e6, 4e7};
    for (size_t k = 0; k < COUNT_OF(heights); k++)
        draw_true_ground(world, renderer,
                         shot_of(world, WIDTH, HEIGHT, (double[]){2e7, 0}, heights[k], 90, -50));
    finish(renderer, world);
}

TEST(props_and_scatter_far_out_are_drawn_as_rays_find_them) {
    const double at[2] = {-2e7, 1.9e7};
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model cube = world_cube(world);
    add_one(world, cube, trl_transform_from_place(&FLAT_BODY, at, 0, 0, 3));
    trl_scatter_desc rule = {.struct_size = sizeof rule,
                             .models = &cube,
                             .model_count = 1,
                             .per_km2 = 1e5,
                             .cull_distance = 100};
    trl_layer scattered;
    OK(trl_world_add_scatter(world, &rule, &scattered, &error));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, at, 20, 0, -90);
    const trl_picture *p = draw(renderer, frame);

    size_t seen[2] = {0};
    size_t wrong = 0;
    for (size_t k = 0; k < pixel_count(p); k += 7) {
        trl_hit hit = world_hit(world, vector_of(frame.camera.position),
                                pixel_direction(&frame.camera, k), TRL_RAY_PROPS);
        const uint32_t *id = p->ids + 3 * k;
        if (hit.kind != TRL_HIT_PROP) {
            wrong += id[0] != TRL_ID_GROUND;
            continue;
        }
        seen[hit.layer]++;
        wrong +=
            id[0] != TRL_ID_FIRST_LAYER + hit.layer || (id[1] | (uint64_t)id[2] << 32) != hit.id;
    }
    CHECK(seen[0] > 50 && seen[1] > 100 && wrong < 10, "%zu listed, %zu scattered, %zu wrong",
          seen[0], seen[1], wrong);
    finish(renderer, world);
}

/* Hills that are smooth over the poles, under ribs that change with every column. */
static double ribbed(double lon, double lat) {
    double from_axis = cos(lat * DEGREE);
    double hills = 900 * sin(40 * from_axis * cos(lon * DEGREE)) +
                   700 * sin(55 * from_axis * sin(lon * DEGREE));
    return hills + 100 * sin(lon * 2 * PI * 0.9);
}

TEST(a_pole_is_drawn_as_queries_find_it_from_the_ground_to_orbit) {
    formula f = formula_global(ribbed, 360);
    trl_world *world = formula_world((trl_body){TRL_MOON_RADIUS, 0}, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const double cameras[][3] = {{90, 0, 2}, {-89.9, 30, 300}, {-89.3, 0, 4000}, {89, 100, 3e5}};
    for (size_t k = 0; k < COUNT_OF(cameras); k++)
        draw_true_ground(world, renderer,
                         shot_of(world, WIDTH, HEIGHT, cameras[k], cameras[k][2], 0, -70));
    finish(renderer, world);
}

/* Mid grey on the whole, with a stripe in every column. */
static trl_status read_stripes(void *user, const trl_window *w, void *cells, trl_error *error) {
    (void)user;
    (void)error;
    uint8_t *rgba = cells;
    for (size_t k = 0; k < (size_t)w->width * w->height; k++, rgba += 4) {
        memset(rgba, (w->x + k % w->width) % 2 ? 255 : 0, 3);
        rgba[3] = 255;
    }
    return TRL_OK;
}

TEST(imagery_has_no_radial_stripes) {
    trl_source image = {.struct_size = sizeof image,
                        .width = 1024,
                        .height = 512,
                        .read = read_stripes,
                        .origin = {-180, 90},
                        .step = {360.0 / 1024, -360.0 / 1024}};
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .host = complaining_host(),
                           .body = {TRL_MOON_RADIUS, 0},
                           .imagery = &image,
                           .imagery_count = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    set_effects(world, false, false, false);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (int latitude = -90; latitude <= 90; latitude += 180) {
        const trl_picture *p =
            draw(renderer, shot_of(world, WIDTH, HEIGHT, (double[]){latitude, 0}, 5e4, 0, -90));
        double mean = mean_green(p);
        assert_true(mean > 100);
        for (size_t k = 0; k < pixel_count(p); k++)
            NEAR(p->colour[4 * k + 1], mean, 6);
    }
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_site_below_the_datum_is_seen_from_outside_it_in_sunlight),
        cmocka_unit_test(flat_ground_is_drawn_at_every_place_whatever_came_before),
        cmocka_unit_test(flat_ground_fills_the_picture_from_any_height),
        cmocka_unit_test(props_and_scatter_far_out_are_drawn_as_rays_find_them),
        cmocka_unit_test(a_pole_is_drawn_as_queries_find_it_from_the_ground_to_orbit),
        cmocka_unit_test(imagery_has_no_radial_stripes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
