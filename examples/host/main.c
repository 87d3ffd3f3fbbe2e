/* A host with its own Vulkan device. It draws a red ball, half hidden by one of Terrella's hills
 * and casting its shadow beside it, to host.png. All that it needs of Terrella is in this file;
 * engine.c and ball.c are what any engine has already. */
#include "engine.h"

#include <terrella/io.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360, FRAMES = 4 };

static trl_error error;

static void must(trl_status status) {
    if (status == TRL_OK)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

/* Level ground, with a flat-topped hill 30 m high at the origin. */
static trl_world *make_world(void) {
    trl_world *world;
    must(
        trl_world_create(&(trl_world_desc){.struct_size = sizeof(trl_world_desc)}, &world, &error));
    trl_edit_desc hill = {.struct_size = sizeof hill,
                          .action = TRL_EDIT_RAISE,
                          .points = (const double[][2]){{0, 0}},
                          .point_count = 1,
                          .radius = 15,
                          .height = 30,
                          .blend = 70};
    must(trl_world_add_edit(world, &hill, NULL, &error));
    trl_environment air = TRL_INIT(trl_environment);
    trl_environment_default(&air);
    air.atmosphere = true;
    must(trl_world_set_environment(world, &air, &error));
    return world;
}

static void draw_frame(engine *e, const ball *b, trl_renderer *renderer, uint32_t number) {
    /* The engine's camera: level with the hill's top, and gliding north toward it. */
    const double near = 0.5, far = 50000, zoom = 3, north = -230.0 + 10 * number;
    const double view[16] = {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, -30, north, 1};
    const double projection[16] = {
        zoom * HEIGHT / WIDTH,     0, 0, 0, 0, -zoom, 0, 0, 0, 0, far / (near - far), -1, 0, 0,
        near * far / (near - far), 0};

    /* A game would leave `settle` off, and never wait for the ground to load. */
    trl_frame frame = {.struct_size = sizeof frame, .sun = {0.85, 0.15, 0.4}, .settle = true};
    trl_draw draw = {.struct_size = sizeof draw, .outputs = TRL_OUTPUT_COLOUR | TRL_OUTPUT_DEPTH};
    trl_recording recording = {.struct_size = sizeof recording, .slot = number % FRAMES_IN_FLIGHT};
    must(trl_camera_from_matrices(&frame.camera, view, projection, WIDTH, HEIGHT, recording.depth,
                                  &error));
    recording.commands = engine_begin(e, recording.slot);

    const trl_recorded *recorded;
    must(trl_renderer_record_geometry(renderer, &frame, &draw, &recording, &recorded, &error));
    ball_cast(b, recording.commands, recorded->shadows);
    must(trl_renderer_record_shading(renderer, recording.commands, &error));
    float matrix[16];
    trl_camera_to_matrix(&frame.camera, recording.depth, matrix);
    ball_paint(b, e, recording.slot, matrix, recorded);

    engine_barrier(recording.commands);
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {WIDTH, HEIGHT, 1}};
    vkCmdCopyImageToBuffer(recording.commands, recorded->colour.image, VK_IMAGE_LAYOUT_GENERAL,
                           e->screen, 1, &whole);
    engine_submit(e, recording.slot);
}

int main(void) {
    engine e = {0};
    ball b = {.centre = {0, 30, 30}, .radius = 12};
    engine_open(&e, (VkDeviceSize)4 * WIDTH * HEIGHT);
    ball_open(&b, &e);

    trl_world *world = make_world();
    trl_renderer *renderer;
    trl_vulkan_device device = {.struct_size = sizeof device,
                                .get_instance_proc_addr = vkGetInstanceProcAddr,
                                .instance = e.instance,
                                .physical_device = e.physical,
                                .device = e.device,
                                .queue_family = e.family,
                                .features = &e.features};
    must(trl_renderer_embed(world, &device, NULL, &renderer, &error));
    for (uint32_t number = 0; number < FRAMES; number++)
        draw_frame(&e, &b, renderer, number);
    check(vkDeviceWaitIdle(e.device));
    must(trl_write_image("host.png", &(trl_image){e.pixels, WIDTH, HEIGHT}, &error));

    trl_renderer_destroy(renderer);
    trl_world_destroy(world);
    ball_close(&b, &e);
    engine_close(&e);
    return 0;
}
