/* Heights and colours from your own code: a striped volcano on flat ground.
 *
 *   cc own_source.c $(pkg-config --cflags --libs terrella-vulkan terrella-io) -lm */
#include <terrella/io.h>
#include <terrella/vulkan.h>

#include <math.h>
#include <stdio.h>

#define SIDE 1024
#define CELL 10.0

static double volcano(const trl_window *window, size_t cell) {
    size_t row = cell / window->width;
    double x = ((double)(window->x + cell % window->width) + 0.5 - SIDE / 2.0) * CELL;
    double y = (SIDE / 2.0 - (double)(window->y + row) - 0.5) * CELL;
    return 1500 * exp(-(x * x + y * y) / 4e6) - 600 * exp(-(x * x + y * y) / 1e5);
}

/* These run on several threads at once. */
static trl_status read_heights(void *user, const trl_window *window, void *cells,
                               trl_error *error) {
    (void)user, (void)error;
    for (size_t k = 0; k < (size_t)window->width * window->height; k++)
        ((float *)cells)[k] = (float)volcano(window, k);
    return TRL_OK;
}

static trl_status read_colours(void *user, const trl_window *window, void *cells,
                               trl_error *error) {
    (void)user, (void)error;
    for (size_t k = 0; k < (size_t)window->width * window->height; k++) {
        uint8_t *rgba = (uint8_t *)cells + 4 * k;
        rgba[0] = (uint8_t)(120 + 40 * sin(volcano(window, k) / 30));
        rgba[1] = 100, rgba[2] = 70, rgba[3] = 255;
    }
    return TRL_OK;
}

int main(void) {
    trl_source heights = {.struct_size = sizeof heights,
                          .name = "the volcano",
                          .width = SIDE,
                          .height = SIDE,
                          .read = read_heights,
                          .origin = {-SIDE * CELL / 2, SIDE * CELL / 2},
                          .step = {CELL, -CELL}};
    trl_source colours = heights;
    colours.read = read_colours;
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .elevation = &heights,
                           .elevation_count = 1,
                           .imagery = &colours,
                           .imagery_count = 1};
    trl_frame frame = {.struct_size = sizeof frame, .settle = true};
    trl_camera_lens(&frame.camera, 640, 360, 45);
    trl_camera_place(&frame.camera, &desc.body, (double[]){0, -5000}, 2800, 0, -22, 0);

    trl_world *world = NULL;
    trl_renderer *renderer = NULL;
    const trl_picture *picture;
    trl_error error;
    double floor_height;
    bool failed =
        trl_world_create(&desc, &world, &error) ||
        trl_world_heights(world, 1, (const double[][2]){{0, 0}}, &floor_height, &error) ||
        trl_renderer_create(world, NULL, &renderer, &error) ||
        trl_renderer_render(renderer, &frame, NULL, &picture, &error) ||
        trl_write_image("volcano.png",
                        &(trl_image){picture->colour, picture->width, picture->height}, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("The crater's floor is at %.1f m. Wrote volcano.png\n", floor_height);
    trl_renderer_destroy(renderer);
    trl_world_destroy(world);
    return failed;
}
