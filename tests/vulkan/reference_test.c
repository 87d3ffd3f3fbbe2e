/* Pictures of whole scenes, against small reference pictures in the folder `references`. They
 * notice a change of looks that no analytic test would, and their tolerance lets another driver
 * pass.
 *
 * Each picture that is drawn is also written to the working folder. To accept a change that was
 * meant, look at it, and copy it over its reference. */
#include "io/pictures/texture.h"
#include "support/stand_in.h"

#define WIDTH 96
#define HEIGHT 54
#define SAMPLES 4

/* In steps of 8-bit colour. Edges and thin leaves may fall either way, so a few values may be far
 * off. */
#define MEAN_DIFFERENCE 0.5
#define FAR_OFF 12
#define SHARE_FAR_OFF 0.005

typedef struct reference {
    const char *name;
    double at[2], above, heading, pitch;
    double sun[2]; /* azimuth and elevation */
} reference;

static trl_frame frame_of(const trl_world *world, const reference *r) {
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, r->at, r->above, r->heading, r->pitch);
    set_sun(&frame, world, r->at, r->sun[0], r->sun[1]);
    return frame;
}

static const trl_draw colour_only = {
    .struct_size = sizeof(trl_draw), .outputs = TRL_OUTPUT_COLOUR, .samples = SAMPLES};

static void compare(const reference *r, const uint8_t *drawn) {
    char name[PATH_SIZE], path[PATH_SIZE];
    snprintf(name, sizeof name, "%s.png", r->name);
    OK(trl_write_image(name, &(trl_image){drawn, WIDTH, HEIGHT}, &error));
    snprintf(path, sizeof path, "%s/vulkan/references/%s.png", TEST_SOURCES, r->name);
    const trl_host host = {0};
    trl_image wanted;
    OK(texture_read(&host, path, MEBIBYTE, &wanted, &error));
    assert_true(wanted.width == WIDTH && wanted.height == HEIGHT);

    const size_t channels = 3;
    double each = 1 / (double)(channels * WIDTH * HEIGHT);
    double mean = 0;
    double far_off = 0;
    for (size_t pixel = 0; pixel < (size_t)WIDTH * HEIGHT; pixel++)
        for (size_t k = 4 * pixel; k < 4 * pixel + channels; k++) {
            int difference = abs(drawn[k] - wanted.pixels[k]);
            mean += difference * each;
            far_off += difference > FAR_OFF ? each : 0;
        }
    host_free(&host, wanted.pixels);
    print_message("%s differs by %.3f on average, and %.2f%% is far off\n", r->name, mean,
                  100 * far_off);
    CHECK(mean <= MEAN_DIFFERENCE && far_off <= SHARE_FAR_OFF, "%s.png is not like %s", r->name,
          path);
}

static void check_views(trl_world *world, trl_renderer_desc desc, const reference *views,
                        size_t count) {
    trl_renderer *renderer = renderer_of(world, desc);
    for (size_t k = 0; k < count; k++) {
        trl_frame frame = frame_of(world, &views[k]);
        const trl_picture *p;
        OK(trl_renderer_render(renderer, &frame, &colour_only, &p, &error));
        compare(&views[k], p->colour);
    }
    finish(renderer, NULL);
}

static void check_preset(const char *name, const reference *views, size_t count) {
    trl_scene *scene = scene_of(name, true);
    set_bounce(trl_scene_world(scene), true);
    check_views(trl_scene_world(scene), COMPUTE, views, count);
    trl_scene_close(scene);
}

TEST(earthlike) {
    const reference views[] = {{"globe", {24, 92}, 11500000, 0, -90, {255, 32}},
                               {"range", {45.2, -96.3}, 7500, 10, -20, {255, 17}},
                               {"meadow", {45.50094, -96.30616}, 1.7, 320, 3, {225, 33}}};
    check_preset("earthlike", views, COUNT_OF(views));
}

TEST(moonlike) {
    const reference views[] = {{"moon", {10, 10}, 6, 0, -15, {100, 25}}};
    check_preset("moonlike", views, COUNT_OF(views));
}

TEST(island) {
    const reference views[] = {{"coast", {-4650, -500}, 30, 320, -4, {290, 4}},
                               {"underwater", {-6500, -500}, 3, 90, -10, {200, 60}}};
    check_preset("island", views, COUNT_OF(views));
}

static double hill(double x, double y) {
    return 9 * exp(-(square(x + 14) + square(y - 20)) / 150) + sin(x / 3) - 0.4;
}

/* Fields of colour to the east, and nothing to the west. */
static trl_status read_fields(void *user, const trl_window *window, void *cells, trl_error *error) {
    (void)user;
    (void)error;
    static const uint8_t fields[3][4] = {
        {170, 150, 70, 255}, {70, 120, 50, 255}, {130, 80, 60, 255}};
    memset(cells, 0, (size_t)4 * window->width * window->height);
    for (size_t k = 0; k < (size_t)window->width * window->height; k++) {
        size_t x = window->x + k % window->width;
        size_t y = window->y + k / window->width;
        if (x >= 64)
            memcpy((uint8_t *)cells + 4 * k, fields[(x / 6 + y / 9) % 3], 4);
    }
    return TRL_OK;
}

static void add_checked_texture(trl_world *world) {
    uint8_t pixels[8][8][4];
    for (int k = 0; k < 64; k++) {
        bool light = (k / 32 + k % 8 / 4) % 2;
        memcpy(pixels[k / 8][k % 8],
               light ? (uint8_t[]){150, 160, 90, 255} : (uint8_t[]){60, 80, 40, 255}, 4);
    }
    OK(trl_world_set_ground_texture(world, TRL_GROUND_GRASS, &(trl_image){pixels[0][0], 8, 8}, 5,
                                    &error));
}

static void add_builtin(trl_world *world, const char *name, double x, double y, double scale) {
    trl_model model;
    /* With no LODs, whose triangles depend on the version of meshoptimizer. */
    trl_builtin_desc desc = {.struct_size = sizeof desc, .name = name, .lod_levels = 1};
    OK(trl_world_add_builtin_model(world, &desc, &model, &error));
    double height = world_height(world, x, y);
    add_one(world, model,
            trl_transform_from_place(&FLAT_BODY, (double[]){x, y}, height, 30, scale));
}

/* A raster with imagery, a ground texture, a hole, a tree and a mirrored rock. */
static trl_world *textured_world(formula *f) {
    *f = formula_around(hill, 0, 0, 128, 1);
    trl_source elevation = formula_source(f);
    trl_source imagery = formula_source(f);
    imagery.read = read_fields;
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .host = complaining_host(),
                           .elevation = &elevation,
                           .elevation_count = 1,
                           .imagery = &imagery,
                           .imagery_count = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    add_checked_texture(world);
    world_circle(world, TRL_EDIT_HOLE, -6, 0, 2, 0, 0);
    add_builtin(world, "conifer", 9, 10, 0.6);
    add_builtin(world, "rock", 2, -3, -2);
    return world;
}

static const reference textured = {"textured", {0, -22}, 12, 0, -18, {120, 35}};

TEST(a_textured_raster_on_all_four_paths) {
    formula f;
    trl_world *world = textured_world(&f);
    for (trl_raster raster = TRL_RASTER_AUTO; raster <= TRL_RASTER_HARDWARE; raster++)
        for (trl_instancing kind = TRL_INSTANCING_GPU; kind <= TRL_INSTANCING_CLUSTER; kind++)
            check_views(world, (trl_renderer_desc){.raster = raster, .instancing = kind}, &textured,
                        1);
    finish(NULL, world);
}

TEST(a_textured_raster_on_a_hosts_device) {
    formula f;
    stand_in host;
    trl_world *world = textured_world(&f);
    stand_in_open(&host, world, TRL_RASTER_AUTO);
    trl_renderer *renderer;
    OK(trl_renderer_embed(world, &host.lent, NULL, &renderer, &error));
    trl_frame frame = frame_of(world, &textured);
    trl_recording recording = stand_in_begin(&host);
    const trl_recorded *recorded;
    OK(trl_renderer_record(renderer, &frame, &colour_only, &recording, &recorded, &error));
    allocation colour =
        stand_in_fetch(&host, recorded->colour.image, recorded->colour.format, WIDTH, HEIGHT, 1);
    OK(commands_submit(&host.ring, &error));
    OK(commands_wait(&host.ring, host.ring.serial, &error));
    compare(&textured, colour.mapped);
    allocation_free(&host.d, &colour);
    trl_renderer_destroy(renderer);
    stand_in_close(&host);
    finish(NULL, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(earthlike), cmocka_unit_test(moonlike),
                                       cmocka_unit_test(island),
                                       cmocka_unit_test(a_textured_raster_on_all_four_paths),
                                       cmocka_unit_test(a_textured_raster_on_a_hosts_device)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
