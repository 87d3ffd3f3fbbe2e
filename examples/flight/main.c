/* A small flight game on its own Vulkan device; docs/flight-game.md is its tutorial. This file has
 * the options, and the two loops: in a window, and headless under the autopilot. */
#include "game.h"
#include "window.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELD_OF_VIEW 45.0
#define MAX_ATTEMPTS 8     /* at a complete picture */
#define MAX_FRAME_TIME 0.1 /* seconds; if frames take longer, the game slows down */

static const char usage[] =
    "Usage: flight SCENE [OPTION VALUE]...\n"
    "  --runway LAT,LON,HEADING  its middle; Sisteron's by default\n"
    "  --time ISO8601            when the flight starts\n"
    "  --size WxH                of the window or the picture\n"
    "  --quality fast|fastest\n"
    "  --frames N                let the autopilot fly N/60 seconds, with no window\n"
    "  --output FILE.png         and draw the last frame\n";

typedef struct options {
    const char *scene, *time, *output;
    double runway[3];
    VkExtent2D size;
    trl_quality quality;
    int frames;
} options;

static bool read_option(options *o, const char *name, const char *value) {
    if (strcmp(name, "--runway") == 0)
        return sscanf(value, "%lf,%lf,%lf", &o->runway[0], &o->runway[1], &o->runway[2]) == 3;
    if (strcmp(name, "--size") == 0)
        return sscanf(value, "%4ux%4u", &o->size.width, &o->size.height) == 2 && o->size.width &&
               o->size.height;
    if (strcmp(name, "--frames") == 0)
        return sscanf(value, "%9d", &o->frames) == 1 && o->frames > 0;
    if (strcmp(name, "--time") == 0)
        o->time = value;
    else if (strcmp(name, "--output") == 0)
        o->output = value;
    else if (strcmp(name, "--quality") == 0 && strcmp(value, "fastest") == 0)
        o->quality = TRL_QUALITY_FASTEST;
    else
        return strcmp(name, "--quality") == 0 && strcmp(value, "fast") == 0;
    return true;
}

static trl_renderer *embed(const game *g, const engine *e) {
    trl_vulkan_device device = TRL_INIT(trl_vulkan_device);
    device.get_instance_proc_addr = vkGetInstanceProcAddr;
    device.instance = e->instance;
    device.physical_device = e->physical;
    device.device = e->device;
    device.queue_family = e->family;
    device.features = &e->features;
    trl_renderer *renderer;
    must(trl_renderer_embed(g->world, &device, NULL, &renderer, &error));
    return renderer;
}

/* Records a frame of the game as it is now. */
static const trl_recorded *record(const game *g, trl_renderer *renderer, const engine *e,
                                  uint32_t slot, const options *o) {
    bool still = o->frames > 0;
    trl_frame frame = {.struct_size = sizeof frame, .settle = still, .quality = o->quality};
    trl_camera_lens(&frame.camera, o->size.width, o->size.height, FIELD_OF_VIEW);
    game_view(g, &frame);

    trl_draw draw = {.struct_size = sizeof draw, .outputs = TRL_OUTPUT_COLOUR, .time = g->seconds};
    draw.temporal = !still;
    draw.samples = still && o->quality == TRL_QUALITY_FAST ? 16 : 1;
    trl_recording recording = {
        .struct_size = sizeof recording, .commands = e->commands[slot], .slot = slot};
    const trl_recorded *recorded;
    must(trl_renderer_record(renderer, &frame, &draw, &recording, &recorded, &error));
    return recorded;
}

static double key(const window *w, int code) {
    return glfwGetKey(w->glfw, code) == GLFW_PRESS;
}

static void play(game *g, options *o) {
    engine e = {0};
    window w = {0};
    window_open(&w, &e, o->size);
    trl_renderer *renderer = embed(g, &e);
    controls input = {0};
    double previous = glfwGetTime();
    for (uint32_t slot = 0; !glfwWindowShouldClose(w.glfw); slot = (slot + 1) % FRAMES_IN_FLIGHT) {
        glfwPollEvents();
        double now = glfwGetTime(), dt = fmin(now - previous, MAX_FRAME_TIME);
        previous = now;
        input.pitch = key(&w, GLFW_KEY_DOWN) - key(&w, GLFW_KEY_UP);
        input.roll = key(&w, GLFW_KEY_RIGHT) - key(&w, GLFW_KEY_LEFT);
        input.throttle += (key(&w, GLFW_KEY_W) - key(&w, GLFW_KEY_S)) * dt;
        input.throttle = fmax(0, fmin(input.throttle, 1));
        if (key(&w, GLFW_KEY_ESCAPE) > 0)
            break;
        if (key(&w, GLFW_KEY_R) > 0) {
            game_restart(g);
            input.throttle = 0;
        }
        game_step(g, input, dt);

        char status[128];
        game_status(g, status, sizeof status);
        glfwSetWindowTitle(w.glfw, status);
        engine_begin(&e, slot);
        window_acquire(&w, &e, slot);
        o->size = w.size;
        window_present(&w, &e, slot, record(g, renderer, &e, slot, o)->colour.image);
    }
    check(vkDeviceWaitIdle(e.device));
    trl_renderer_destroy(renderer);
    window_close(&w, &e);
    engine_close(&e);
}

static void take_picture(const game *g, const options *o) {
    engine e = {0};
    engine_open(&e, (VkDeviceSize)4 * o->size.width * o->size.height);
    trl_renderer *renderer = embed(g, &e);
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {o->size.width, o->size.height, 1}};
    /* A frame that overflows the renderer's queues lacks some trees. Only the next one says so. */
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        VkCommandBuffer commands = engine_begin(&e, 0);
        const trl_recorded *recorded = record(g, renderer, &e, 0, o);
        vkCmdCopyImageToBuffer(commands, recorded->colour.image, VK_IMAGE_LAYOUT_GENERAL, e.screen,
                               1, &whole);
        engine_submit(&e, 0);
        if (recorded->finished && !recorded->finished->overflowed)
            break;
    }
    check(vkDeviceWaitIdle(e.device));
    must(trl_write_image(o->output, &(trl_image){e.pixels, o->size.width, o->size.height}, &error));
    trl_renderer_destroy(renderer);
    engine_close(&e);
}

int main(int count, char **words) {
    options o = {.scene = words[1],
                 .time = "2026-12-18T16:00Z",
                 .runway = {44.2865, 5.929, 175},
                 .size = {1280, 720}};
    bool valid = count % 2 == 0;
    for (int k = 2; valid && k < count; k += 2)
        valid = read_option(&o, words[k], words[k + 1]);
    if (!valid || (o.output && !o.frames)) {
        fputs(usage, stderr);
        return 2;
    }

    game g = {0};
    game_open(&g, o.scene, o.time, o.runway);
    if (o.frames == 0)
        play(&g, &o);
    for (int k = 0; k < o.frames; k++)
        game_step(&g, autopilot(&g.player, &g.field), STEP);
    if (o.output)
        take_picture(&g, &o);

    char status[128];
    game_status(&g, status, sizeof status);
    puts(status);
    trl_scene_close(g.scene);
    return 0;
}
