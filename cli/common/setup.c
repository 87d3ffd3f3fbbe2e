#include "common/setup.h"

#include "base/cache_folder.h"
#include "base/system.h"
#include "common/camera.h"
#include "common/command.h"
#include "common/console.h"
#include "common/places.h"

/* `name` is one of the choices of --body. */
static trl_body body_named(const char *name) {
    if (strcmp(name, "wgs84") == 0)
        return (trl_body){TRL_WGS84_RADIUS, TRL_WGS84_POLAR_RADIUS};
    if (strcmp(name, "moon") == 0)
        return (trl_body){.radius = TRL_MOON_RADIUS};
    if (strcmp(name, "mars") == 0)
        return (trl_body){.radius = TRL_MARS_RADIUS};
    if (strcmp(name, "flat") == 0)
        return (trl_body){.radius = 0};
    return (trl_body){.radius = TRL_EARTH_RADIUS};
}

trl_status scene_request_from(const command_options *options, scene_request *request,
                              trl_error *error) {
    const char *name = options->name_count > 0 ? options->names[0] : NULL;
    if (given_as(name, ""))
        return FAIL_USAGE(error, "the scene's name is empty");
    request->desc = (trl_scene_desc){
        .struct_size = sizeof request->desc,
        .host = console_host(),
        .name = name,
        .threads = (uint32_t)given_or(options->threads, 0),
        .allow_network = options->allow_network,
    };
    if (options->body) {
        request->body = body_named(options->body);
        request->desc.body = &request->body;
    }
    if (is_given(options->seed)) {
        request->seed = (uint32_t)options->seed;
        request->desc.seed = &request->seed;
    }
    return TRL_OK;
}

/* The flags that can be checked or applied only once the world is there. */
static trl_status apply_to_world(const command_options *options, trl_world *world,
                                 trl_error *error) {
    TRY(check_latitude(trl_world_body(world), "--near", options->near, error));
    trl_environment environment = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &environment);
    if (options->no_shadows)
        environment.shadows = false;
    if (options->no_atmosphere)
        environment.atmosphere = false;
    return trl_world_set_environment(world, &environment, error);
}

trl_status open_scene(const command_options *options, scene_use use, trl_scene **scene,
                      trl_error *error) {
    scene_request request;
    TRY(scene_request_from(options, &request, error));
    request.desc.without_imagery = use != FOR_PICTURES;
    request.desc.without_props = use == FOR_GROUND;

    trl_scene *opened;
    TRY(trl_scene_open(&request.desc, &opened, error));
    trl_status status = apply_to_world(options, trl_scene_world(opened), error);
    if (status != TRL_OK) {
        trl_scene_close(opened);
        return status;
    }
    *scene = opened;
    return TRL_OK;
}

trl_renderer_desc renderer_desc_from(const command_options *options) {
    bool hardware_raster = given_as(options->raster, "hardware");
    bool cluster_instancing = given_as(options->instancing, "cluster");
    return (trl_renderer_desc){
        .struct_size = sizeof(trl_renderer_desc),
        .choose_gpu = is_given(options->gpu),
        .gpu = (uint32_t)given_or(options->gpu, 0),
        .memory = (uint64_t)(given_or(options->memory, 0) * BYTES_PER_MIB),
        .raster = hardware_raster ? TRL_RASTER_HARDWARE : TRL_RASTER_AUTO,
        .instancing = cluster_instancing ? TRL_INSTANCING_CLUSTER : TRL_INSTANCING_GPU,
        .validate = options->validate,
    };
}

trl_status open_renderer(trl_world *world, trl_renderer_desc desc, trl_renderer **renderer,
                         trl_error *error) {
    char folder[PATH_SIZE];
    desc.cache_folder = user_cache_folder(folder) ? folder : NULL;
    if (desc.cache_folder)
        cache_folder_prune(console_host(), folder);
    return trl_renderer_create(world, &desc, renderer, error);
}

trl_frame frame_from(const command_options *options) {
    trl_frame frame = {
        .struct_size = sizeof frame,
        .pixel_error = given_or(options->pixel_error, 0),
        .settle = true,
        .cull = TRL_CULL_FULL,
    };
    if (given_as(options->cull, "frustum"))
        frame.cull = TRL_CULL_FRUSTUM;
    if (given_as(options->cull, "none"))
        frame.cull = TRL_CULL_NONE;
    set_lens(options, &frame.camera);
    return frame;
}

trl_draw draw_from(const command_options *options, const trl_scene *scene) {
    return (trl_draw){
        .struct_size = sizeof(trl_draw),
        .samples = (uint32_t)given_or(options->samples, 1),
        .exposure = given_or(options->exposure, trl_scene_exposure(scene)),
    };
}
