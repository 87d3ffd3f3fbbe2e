/* Draws the built-in planet to picture.png. An argument gives the width.
 *
 *   cc picture.c $(pkg-config --cflags --libs terrella-vulkan terrella-io) */
#include <terrella/io.h>
#include <terrella/vulkan.h>

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    uint32_t width = count > 1 ? (uint32_t)strtoul(words[1], NULL, 10) : 1280;
    trl_scene_desc desc = {.struct_size = sizeof desc, .name = "earthlike"};
    trl_frame frame = {.struct_size = sizeof frame, .settle = true};
    trl_camera_lens(&frame.camera, width, width * 9 / 16, 45);

    trl_scene *scene = NULL;
    trl_renderer *renderer = NULL;
    const trl_picture *picture;
    trl_error error;
    bool failed =
        trl_scene_open(&desc, &scene, &error) ||
        trl_scene_place_camera(scene, &frame.camera, &error) ||
        trl_renderer_create(trl_scene_world(scene), NULL, &renderer, &error) ||
        trl_renderer_render(renderer, &frame, NULL, &picture, &error) ||
        trl_write_image("picture.png",
                        &(trl_image){picture->colour, picture->width, picture->height}, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    trl_renderer_destroy(renderer);
    trl_scene_close(scene);
    return failed;
}
