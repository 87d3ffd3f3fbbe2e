/* From options to a scene, a renderer and a frame. camera.h places the camera and the sun. */
#ifndef CLI_COMMON_SETUP_H
#define CLI_COMMON_SETUP_H

#include "common/options.h"

#include <terrella/io.h>
#include <terrella/vulkan.h>

#define BYTES_PER_MIB 1048576

/* `desc` points to the other fields, so this must not be copied. */
typedef struct scene_request {
    trl_scene_desc desc;
    trl_body body;
    uint32_t seed;
} scene_request;

trl_status scene_request_from(const command_options *options, scene_request *request,
                              trl_error *error);

/* Each use loads what the one before it does, and then the shapes of props, their textures, and
 * imagery. The last loads only the ground and its imagery. */
typedef enum scene_use { FOR_GROUND, FOR_PROPS, FOR_LIDAR, FOR_PICTURES, FOR_COLOURS } scene_use;

/* Leaves nothing open if it fails. */
trl_status open_scene(const command_options *options, scene_use use, trl_scene **scene,
                      trl_error *error);

/* That of --path, which is live on standard input; or else the scene's track. */
trl_status open_path(const command_options *options, trl_scene *scene, trl_path **path,
                     trl_error *error);

/* For a time of the path. Movers whose times are dates go by the path's date there. */
trl_status place_movers_on_path(trl_scene *scene, const trl_path *path, double time,
                                trl_error *error);

/* Refuses a --gpu that is not there, or a lens that it cannot draw. open_scene does this too. */
trl_status check_device_flags(const command_options *options, trl_error *error);

trl_renderer_desc renderer_desc_from(const command_options *options);

/* Compiled shaders are kept in the user's cache folder, if there is one. */
trl_status open_renderer(trl_world *world, trl_renderer_desc desc, trl_renderer **renderer,
                         trl_error *error);

/* Gives the lidar a GPU if there is one, and says so in `has_gpu`. It fails only if --gpu named
 * one.
 */
trl_status give_lidar_gpu(const command_options *options, trl_lidar *lidar, bool *has_gpu,
                          trl_error *error);

/* For the flags --layers and --water. `layers` gets what the filter points to. */
trl_filter filter_from(const command_options *options, bool with_props,
                       trl_layer layers[MAX_FLAG_LAYERS]);

/* A frame that must settle. Its camera has a lens, and is not yet placed. */
trl_frame frame_from(const command_options *options);

/* It asks for no outputs yet. */
trl_draw draw_from(const command_options *options, const trl_scene *scene);

/* Applies --no-shadows, --no-bounce and --no-atmosphere. */
trl_status turn_off_effects(const command_options *options, trl_world *world, trl_error *error);

#endif
